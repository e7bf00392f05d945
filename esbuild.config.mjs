import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist';

/** Each is a bundle of its own, also where another one imports it. */
const PROGRAMS = {
  cli: 'src/cli/main.ts',
  mcp: 'src/mcp/server.ts',
};

/** Large and seldom needed, so they are read from disk only when they are. */
const LIBRARIES = ['simple-git'];

const NODE = {
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  bundle: true,
  minify: true,
  legalComments: 'eof',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // `import()` becomes `require`, which spares each command the ES module loader.
  supported: { 'dynamic-import': false },
  outdir: OUT,
  logLevel: 'warning',
};

const libraryBundle = (name) => `lib-${name.replace(/\W+/g, '-')}`;

const keepBundlesApart = {
  name: 'keep-bundles-apart',
  setup(builder) {
    const programs = new Map(Object.entries(PROGRAMS).map(([name, path]) => [resolve(path), name]));
    builder.onResolve({ filter: /./ }, ({ path, resolveDir, kind }) => {
      if (kind === 'entry-point') return undefined;
      const bundle = LIBRARIES.includes(path)
        ? libraryBundle(path)
        : programs.get(`${resolve(resolveDir, path)}.ts`);
      return bundle && { path: `./${bundle}.js`, external: true };
    });
  },
};

function hashOfBundles() {
  const hash = createHash('sha256');
  for (const name of readdirSync(OUT).filter((each) => each.endsWith('.js'))) {
    hash.update(readFileSync(join(OUT, name)));
  }
  return hash.digest('hex').slice(0, 12);
}

rmSync(OUT, { recursive: true, force: true });
await Promise.all([
  build({ ...NODE, entryPoints: PROGRAMS, plugins: [keepBundlesApart] }),
  build({
    ...NODE,
    entryPoints: LIBRARIES.map((name) => ({ in: name, out: libraryBundle(name) })),
  }),
]);
await build({
  ...NODE,
  entryPoints: { pair: 'src/cli/start.ts' },
  banner: { js: '#!/usr/bin/env node' },
  define: { BUILD_ID: JSON.stringify(hashOfBundles()) },
});
chmodSync(join(OUT, 'pair.js'), 0o755);
