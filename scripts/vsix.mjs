import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT } from '../test/support/scratch.mjs';

const VSCE = createRequire(import.meta.url).resolve('@vscode/vsce/vsce');
/** The hosts whose addresses of files vsce knows, in any of git's spellings. */
const ADDRESS =
  /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?(git(?:hub|lab)\.com)[:/]([\w.-]+(?:\/[\w.-]+?)+)(?:\.git)?\/?$/;

function pack(cwd, path, ...flags) {
  const args = [VSCE, 'package', '--no-dependencies', ...flags, '--out', path];
  execFileSync(process.execPath, args, { cwd, stdio: 'pipe' });
  return path;
}

/** Packs what is built into a .vsix at `path`. */
export function packVsix(path) {
  return pack(PROJECT, path, '--allow-missing-repository', '--no-rewrite-relative-links');
}

/**
 * A marketplace shows the README without the files beside it, so its links must lead to the
 * repository. vsce takes that from the manifest alone, and so is given a copy of the package.
 */
export async function packForPublishing(path, repository) {
  const [, host, project] = ADDRESS.exec(repository) ?? [];
  if (!host)
    throw new Error('--repository takes an address such as https://github.com/owner/name.');
  const { listFiles, PackageManager } = await import('@vscode/vsce');
  const files = await listFiles({ cwd: PROJECT, packageManager: PackageManager.None });
  const copy = mkdtempSync(join(tmpdir(), 'pair-package-'));
  try {
    for (const file of [...files, '.vscodeignore']) cpSync(join(PROJECT, file), join(copy, file));
    const manifest = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'));
    manifest.repository = { type: 'git', url: `https://${host}/${project}.git` };
    writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest, undefined, 2));
    return pack(copy, path);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
