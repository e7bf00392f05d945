import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { PROJECT } from '../test/support/scratch.mjs';

const VSCE = createRequire(import.meta.url).resolve('@vscode/vsce/vsce');

/** Packs what is built into a .vsix at `path`. */
export function packVsix(path) {
  const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links'];
  execFileSync(process.execPath, [VSCE, 'package', ...flags, '--out', path], {
    cwd: PROJECT,
    stdio: 'pipe',
  });
  return path;
}
