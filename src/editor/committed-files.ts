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
  registerReadOnlyFiles(pair, SCHEME, async (repository, { commit, path }, uri) => {
    if (!/^[0-9a-f]{40,64}$/.test(String(commit))) throw FileSystemError.FileNotFound(uri);
    return repository.inWorker('committedBytes', String(commit), String(path));
  });
}
