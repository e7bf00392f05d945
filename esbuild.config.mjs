import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';

const OUT = 'dist';
const NODE = { platform: 'node', target: 'node20', minify: true, legalComments: 'none' };

/**
 * Builds the programs as CommonJS chunks, so that a command loads only what it imports. esbuild
 * splits only ES modules, whose loader is slower to start, so each chunk is converted afterwards.
 */
async function buildPrograms() {
  const { outputFiles } = await build({
    ...NODE,
    entryPoints: { pair: 'src/cli/main.ts' },
    outdir: OUT,
    bundle: true,
    splitting: true,
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, {
      ...NODE,
      format: 'cjs',
      supported: { 'dynamic-import': false },
    });
    writeFileSync(path, basename(path) === 'pair.js' ? `#!/usr/bin/env node\n${code}` : code);
  }
  chmodSync(join(OUT, 'pair.js'), 0o755);
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
await buildPrograms();
