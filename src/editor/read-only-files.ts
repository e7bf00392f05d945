import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  FileType,
  type Uri,
  workspace,
} from 'vscode';
import { type JsonObject, parseObject } from '../core/base/json';
import type { Pair } from './pair';
import type { Repository } from './repository';

/**
 * Serves files whose query names a repository's `root`. One with no query is empty. A file system
 * and not a text provider, so that the editor decodes both sides of a diff alike. Gives a function
 * that makes the editor read some of them again.
 */
export function registerReadOnlyFiles(
  pair: Pair,
  scheme: string,
  read: (repository: Repository, query: JsonObject, uri: Uri) => Promise<Uint8Array>,
): (uris: Uri[]) => void {
  const changes = new EventEmitter<FileChangeEvent[]>();
  let mtime = 0;

  async function readFile(uri: Uri): Promise<Uint8Array> {
    if (uri.query === '') return new Uint8Array();
    const { repositories } = pair;
    const query = parseObject(uri.query) ?? {};
    const root = String(query.root);
    // A restored tab asks before the repositories are open.
    if (!repositories.at(root)) await repositories.discover();
    const repository =
      repositories.at(root) ??
      repositories.locate(uri.with({ scheme: 'file', query: '' }))?.repository;
    if (!repository) throw FileSystemError.FileNotFound(uri);
    return read(repository, query, uri);
  }
  const refuse = (uri: Uri) => {
    throw FileSystemError.NoPermissions(uri);
  };

  pair.own(
    changes,
    workspace.registerFileSystemProvider(
      scheme,
      {
        readFile,
        stat: () => ({ type: FileType.File, ctime: 0, mtime, size: 0 }),
        onDidChangeFile: changes.event,
        watch: () => new Disposable(() => {}),
        readDirectory: () => [],
        createDirectory: refuse,
        writeFile: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isReadonly: true, isCaseSensitive: true },
    ),
  );
  return (uris) => {
    if (uris.length === 0) return;
    mtime++;
    changes.fire(uris.map((uri) => ({ type: FileChangeType.Changed, uri })));
  };
}
