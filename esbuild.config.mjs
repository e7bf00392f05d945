import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './scripts/notices.mjs';

const OUT = 'dist';

/** Each is a bundle of its own, also where another one imports it. */
const PROGRAMS = {
  cli: 'src/cli/main.ts',
  mcp: 'src/mcp/server.ts',
  dashboard: 'src/dashboard/server.ts',
  extension: 'src/editor/extension.ts',
  setup: 'src/hosts/setup/setup.ts',
  worker: 'src/live/journal/worker.ts',
};

/** Large and seldom needed, so they are read from disk only when they are. */
const LIBRARIES = [
  'simple-git',
  'yaml',
  'ml-matrix',
  'picomatch',
  '@secretlint/secretlint-rule-preset-recommend',
  '@decimalturn/toml-patch',
  'unbash',
];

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
  metafile: true,
};

const WEBVIEW = {
  entryPoints: [
    { in: 'src/webview/main.tsx', out: 'app' },
    { in: 'src/webview/styles/app.css', out: 'app' },
  ],
  target: ['chrome128', 'firefox128', 'safari18'],
  bundle: true,
  minify: true,
  loader: { '.ttf': 'file', '.svg': 'file' },
  assetNames: '[name]',
  outdir: join(OUT, 'webview'),
  logLevel: 'warning',
  metafile: true,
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
const results = await Promise.all([
  build(WEBVIEW),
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
writeFileSync(
  join(OUT, 'THIRD-PARTY-NOTICES.txt'),
  noticesFor(results.map((each) => each.metafile)),
);
