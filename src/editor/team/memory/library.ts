import { basename, dirname } from 'node:path';
import { EventEmitter, Uri, window, workspace } from 'vscode';
import { realPath, relativeToRepo } from '../../../core/base/paths';
import { adviceKey } from '../../../core/memory/advice-file';
import { memoryFolders } from '../../../core/memory/folders';
import { type Watcher, watchFiles, watchPairFiles } from '../../../core/store/watch';
import { coalesced } from '../../../live/coalesced';
import type { OutcomeOf } from '../../../live/worker/protocol';
import { setContext } from '../../context-keys';
import type { Pair } from '../../pair';
import { perRepository } from '../../per-repository';
import type { Repository } from '../../repository';
import type { Background } from '../background';

const SETTLE_MS = 200;

export type Shelf = OutcomeOf<'shelves'>[number];

/** Each repository's memory, kept current by a worker that starts only where there is some. */
export class Library {
  readonly background: Background;
  private readonly changes = new EventEmitter<Repository>();
  readonly onDidChange = this.changes.event;
  private readonly shelves = new Map<Repository, Shelf[]>();
  private readonly roots = new Map<Repository, string[]>();
  private readonly followers;

  constructor(pair: Pair, background: Background) {
    this.background = background;
    this.followers = perRepository(pair, (repository) => this.follow(pair, repository));
    pair.own(
      this.changes,
      workspace.onDidSaveTextDocument(({ uri }) => {
        const repository = this.ownerOf(uri);
        if (repository) this.reload(repository);
      }),
    );
  }

  of(repository: Repository): Shelf[] {
    return this.shelves.get(repository) ?? [];
  }

  reload(repository: Repository): void {
    this.followers.get(repository)?.reload();
  }

  /** The repository among whose entries the file lies. */
  ownerOf(uri: Uri): Repository | undefined {
    if (uri.scheme !== 'file' || !/\.md$/i.test(uri.path)) return undefined;
    const file = realPath(uri.fsPath);
    for (const [repository, roots] of this.roots) {
      const holdsIt = (root: string) => relativeToRepo({ ...repository.repo, root }, file);
      if (roots.some(holdsIt)) return repository;
    }
    return undefined;
  }

  private follow(pair: Pair, repository: Repository) {
    let watchers: Watcher[] = [];
    let isClosed = false;
    const stopWatching = () => {
      for (const watcher of watchers.splice(0)) watcher.close();
    };

    const load = coalesced(async () => {
      if (isClosed) return;
      const folders = memoryFolders(repository.repo);
      this.roots.set(repository, folders.roots);
      stopWatching();
      watchers = [
        // Whoever changes an entry through Pair also rewrites one of these.
        watchFiles(folders.cache, ['catalog', 'advice'], reload),
        watchPairFiles(repository.repo, ['config.json'], reload),
        ...folders.roots.map((root) => watchFiles(dirname(root), [basename(root)], reload)),
      ];
      const hasFolder = adviceKey(folders) !== undefined;
      const shelves = hasFolder ? await this.background.run(repository, 'shelves') : [];
      if (!isClosed) this.update(repository, shelves);
    }, SETTLE_MS);
    const reload = () => pair.inBackground(load);

    reload();
    return {
      reload,
      dispose: () => {
        isClosed = true;
        stopWatching();
        this.update(repository, []);
        this.roots.delete(repository);
      },
    };
  }

  private update(repository: Repository, shelves: Shelf[]): void {
    if (JSON.stringify(shelves) === JSON.stringify(this.of(repository))) return;
    if (shelves.length > 0) this.shelves.set(repository, shelves);
    else this.shelves.delete(repository);
    setContext('pair.hasMemory', this.shelves.size > 0);
    this.changes.fire(repository);
  }
}

export async function openEntry(repository: Repository, file: string): Promise<void> {
  await window.showTextDocument(uriOfEntry(repository, file));
}

/** An entry in the working tree opens under the name by which the editor knows that. */
export function uriOfEntry(repository: Repository, file: string): Uri {
  const path = relativeToRepo(repository.repo, file);
  return path === undefined ? Uri.file(file) : repository.uriOf(path);
}
