import { Disposable, FileSystemError, FileType, type Uri, workspace } from 'vscode';
import { runGit } from '../core/git/run';
import { isString, parseObject } from '../core/json';
import type { Pair } from './pair';

const SCHEME = 'pair-commit';

/** A read-only file as a commit has it, named like `file`. With no source it is empty. */
export function committedUri(
  file: Uri,
  source?: { root: string; commit: string; path: string },
): Uri {
  return file.with({ scheme: SCHEME, query: source ? JSON.stringify(source) : '' });
}

/** A file system and not a text provider, so that the editor decodes both sides of a diff alike. */
export function registerCommittedFiles(pair: Pair): void {
  async function readFile(uri: Uri): Promise<Uint8Array> {
    if (uri.query === '') return new Uint8Array();
    // A restored tab asks before the repositories are open.
    if (pair.repositories.all.length === 0) await pair.repositories.discover();
    const { root, commit, path } = parseObject(uri.query) ?? {};
    const repository = isString(root) ? pair.repositories.at(root) : undefined;
    if (!repository || !/^[0-9a-f]{40,64}$/.test(String(commit))) {
      throw FileSystemError.FileNotFound(uri);
    }
    return (await runGit(repository.repo, ['cat-file', '--filters', `${commit}:${path}`])).stdout;
  }
  const refuse = (uri: Uri) => {
    throw FileSystemError.NoPermissions(uri);
  };
  const nothing = () => new Disposable(() => {});

  pair.own(
    workspace.registerFileSystemProvider(
      SCHEME,
      {
        readFile,
        stat: () => ({ type: FileType.File, ctime: 0, mtime: 0, size: 0 }),
        onDidChangeFile: nothing,
        watch: nothing,
        readDirectory: () => [],
        createDirectory: refuse,
        writeFile: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isReadonly: true, isCaseSensitive: true },
    ),
  );
}
