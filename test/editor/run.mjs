import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { PROJECT, Scratch } from '../support/scratch.mjs';
import { TEST_SETTINGS } from '../support/workbench.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const BUNDLE = join(PROJECT, '.cache', 'editor-suite.cjs');

/** Runs every `*.test.mjs` here in one extension host: of desktop VS Code, or else of code-server. */
export async function runEditorSuite(desktopEditor) {
  await bundleSuite();
  const scratch = new Scratch({ 'README.md': 'readme\n' });
  const workspaceFile = join(scratch.base, 'suite.code-workspace');
  const resultsFile = join(scratch.base, 'results.json');
  const profile = join(scratch.base, 'profile');
  mkdirSync(join(profile, 'User'), { recursive: true });
  writeFileSync(join(profile, 'User', 'settings.json'), JSON.stringify(TEST_SETTINGS));
  // In a workspace file, tests can add folders without restarting the extension host.
  writeFileSync(workspaceFile, JSON.stringify({ folders: [{ path: scratch.root }] }));

  try {
    await runTests({
      vscodeExecutablePath: desktopEditor ?? writeStandIn(scratch),
      extensionDevelopmentPath: PROJECT,
      extensionTestsPath: BUNDLE,
      extensionTestsEnv: { PAIR_TEST_RESULTS: resultsFile },
      launchArgs: [
        workspaceFile,
        `--user-data-dir=${profile}`,
        `--extensions-dir=${profile}/extensions`,
      ],
    });
    // The editor also exits with 0 when its extension host dies.
    if (!existsSync(resultsFile)) throw new Error('the editor ended before the suite did');
    return JSON.parse(readFileSync(resultsFile, 'utf8'));
  } finally {
    scratch.remove();
  }
}

function bundleSuite() {
  const files = readdirSync(HERE).filter((name) => name.endsWith('.test.mjs'));
  const imports = files.map((name) => `import './${name}';`);
  return build({
    stdin: {
      contents: [...imports, "export { run } from './harness.mjs';"].join('\n'),
      resolveDir: HERE,
    },
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    outfile: BUNDLE,
  });
}

function writeStandIn(scratch) {
  const path = join(scratch.base, 'code');
  const quoted = [process.execPath, join(HERE, 'stand-in.mjs')].map(
    (word) => `'${word.replaceAll("'", "'\\''")}'`,
  );
  writeFileSync(path, `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`, { mode: 0o755 });
  return path;
}
