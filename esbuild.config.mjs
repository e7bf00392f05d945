import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './scripts/notices.mjs';

const OUT = 'dist';

/** Each is a bundle of its own, also where another one imports it. */
const PROGRAMS = {
  cli: 'src/cli/main.ts',
  'cli-hook': 'src/cli/hook-main.ts',
  mcp: 'src/mcp/server.ts',
  dashboard: 'src/dashboard/server.ts',
  extension: 'src/editor/extension.ts',
  setup: 'src/hosts/setup/setup.ts',
  worker: 'src/live/worker/main.ts',
};

const BRANCH_MODULES = ['src/operations/branches', 'src/core/recording/transition'];

/**
 * Start-up time grows with a bundle's size, so each of these commands has a copy of the CLI. Of the
 * modules that the CLI imports lazily, it holds those listed, and takes any other from `rest.js`.
 */
const FREQUENT_COMMANDS = {
  status: ['src/operations/status'],
  claim: ['src/operations/claims'],
  release: ['src/operations/claims'],
  say: ['src/operations/say'],
  board: ['src/operations/board'],
  commit: ['src/operations/work', 'src/core/recording/transition'],
  switch: BRANCH_MODULES,
  pull: BRANCH_MODULES,
  'memory-add': ['src/operations/memory', 'src/core/memory/change'],
  'memory-search': ['src/operations/memory', 'src/core/memory/search'],
};

/** Large and seldom needed, so they are read from disk only when they are. */
const LIBRARIES = [
  'yaml',
  'ml-matrix',
  'picomatch',
  '@secretlint/secretlint-rule-preset-recommend',
  '@decimalturn/toml-patch',
  'unbash',
  'diff',
  'jsonc-parser',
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

/** Setup copies this into OpenCode's folder, where people should be able to read it. */
const OPENCODE_PLUGIN = {
  ...NODE,
  entryPoints: { 'opencode-plugin': 'src/hosts/opencode/plugin/main.ts' },
  format: 'esm',
  minify: false,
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

/** Builds one frequent command, and gives the modules that it leaves to `rest.js`. */
async function buildCommand([command, modules]) {
  const lazy = new Set();
  const keepListed = {
    name: 'keep-listed',
    setup(builder) {
      builder.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
        if (kind !== 'dynamic-import') return undefined;
        const source = relative('.', resolve(resolveDir, path)).replaceAll(sep, '/');
        lazy.add(source);
        return modules.includes(source) ? undefined : { path: `rest:${source}`, external: true };
      });
    },
  };
  const entryPoints = { [`cli-${command}`]: PROGRAMS.cli };
  await build({ ...NODE, entryPoints, plugins: [keepBundlesApart, keepListed] });

  const unused = modules.find((source) => !lazy.has(source));
  if (unused)
    throw new Error(`FREQUENT_COMMANDS lists ${unused}, which ${command} does not import.`);
  return [...lazy].filter((source) => !modules.includes(source));
}

/** Builds the frequent commands, and then one bundle of all that they leave out. */
async function buildCommands() {
  const leftOut = new Set(
    (await Promise.all(Object.entries(FREQUENT_COMMANDS).map(buildCommand))).flat(),
  );

  const loaders = [...leftOut].sort().map((source) => `'${source}': () => require('./${source}')`);
  return build({
    ...NODE,
    stdin: { contents: `module.exports = { ${loaders} };`, resolveDir: '.' },
    outdir: undefined,
    outfile: join(OUT, 'rest.js'),
    plugins: [keepBundlesApart],
  });
}

/**
 * Escapes what esbuild leaves in regular expressions and comments, since the `pair` bin reads the
 * bundles as Latin-1. Returns a hash of them all.
 */
function finishBundles() {
  const hash = createHash('sha256');
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const name of readdirSync(OUT).filter((each) => each.endsWith('.js'))) {
    const text = readFileSync(join(OUT, name), 'utf8').replace(/[\x80-\uffff]/g, escaped);
    writeFileSync(join(OUT, name), text);
    hash.update(text);
  }
  return hash.digest('hex').slice(0, 12);
}

rmSync(OUT, { recursive: true, force: true });
const results = await Promise.all([
  build(WEBVIEW),
  build(OPENCODE_PLUGIN),
  buildCommands(),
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
  define: {
    BUILD_ID: JSON.stringify(finishBundles()),
    FREQUENT_COMMANDS: JSON.stringify(['hook', ...Object.keys(FREQUENT_COMMANDS)]),
  },
});
chmodSync(join(OUT, 'pair.js'), 0o755);
writeFileSync(
  join(OUT, 'THIRD-PARTY-NOTICES.txt'),
  noticesFor(results.map((each) => each.metafile)),
);
