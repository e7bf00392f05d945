import { FileSystemError, type Uri } from 'vscode';
import type { Pair } from './pair';
import { registerReadOnlyFiles } from './read-only-files';

const SCHEME = 'pair-commit';

/** A read-only file as a commit has it, named like `file`. With no source it is empty. */
export function committedUri(
  file: Uri,
  source?: { root: string; commit: string; path: string },
): Uri {
  return file.with({ scheme: SCHEME, query: source ? JSON.stringify(source) : '' });
}

export function registerCommittedFiles(pair: Pair): void {
  // A multi-file diff asks for all of its files at once, and each takes a git.
  let latest: Promise<unknown> = Promise.resolve();
  registerReadOnlyFiles(pair, SCHEME, async (repository, { commit, path }, uri) => {
    if (!/^[0-9a-f]{40,64}$/.test(String(commit))) throw FileSystemError.FileNotFound(uri);
    const read = () => repository.inWorker('committedBytes', String(commit), String(path));
    const bytes = latest.then(read, read);
    latest = bytes;
    return bytes;
  });
}
