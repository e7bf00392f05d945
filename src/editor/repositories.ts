import { basename, dirname, posix } from 'node:path';
import {
  Disposable,
  EventEmitter,
  type LogOutputChannel,
  TabInputCustom,
  TabInputNotebook,
  type TextDocument,
  Uri,
  window,
  workspace,
} from 'vscode';
import { toPairError } from '../core/base/errors';
import { realPath, relativeToRepo } from '../core/base/paths';
import { isRepoRoot, type Repo, repoAround } from '../core/base/repo';
import { watchFiles } from '../core/store/watch';
import { coalesced } from '../live/coalesced';
import { WorkerClient } from '../live/worker/client';
import type { Topic } from '../webview/protocol';
import { setContext } from './context-keys';
import { findRepos } from './discovery';
import { openedFolders } from './opened-folders';
import { Repository } from './repository';

export interface Located {
  repository: Repository;
  /** A repo path. */
  path: string;
}

/** The workspace's repositories, one model each. */
export class Repositories {
  private readonly changes = new EventEmitter<{ repository: Repository; topic: Topic }>();
  private readonly listChanges = new EventEmitter<void>();
  private readonly currentChanges = new EventEmitter<void>();
  private readonly crashes = new EventEmitter<void>();
  /** The worker process has died, and with it all that it was doing. */
  readonly onDidLoseWorker = this.crashes.event;
  readonly onDidChange = this.changes.event;
  /** A repository was opened or closed. */
  readonly onDidChangeList = this.listChanges.event;
  /** `current`, `onBoard` or `shown` may differ. */
  readonly onDidChangeCurrent = this.currentChanges.event;
  /** Opens the repositories that have appeared, and closes those that are gone. */
  readonly discover = coalesced(() => this.scan().catch((error) => this.log.error(error)));

  private readonly log: LogOutputChannel;
  private readonly worker: WorkerClient;
  private readonly byRoot = new Map<string, Repository>();
  private readonly folders = new Map<string, Located | undefined>();
  private readonly realUris = new WeakMap<TextDocument, Uri>();
  private readonly subscriptions: Disposable;
  private folderWatchers: { close(): void }[] = [];
  private chosen: Repository | undefined;
  private visited: Repository | undefined;
  private lastShown: string | undefined;

  constructor(log: LogOutputChannel, workerPath: string) {
    this.log = log;
    this.worker = new WorkerClient(workerPath, {
      openedFolders,
      onWork: (root, work) => this.at(root)?.isInUse && this.at(root)?.setWork(work),
      onWarning: (message) => log.warn(message),
      onCrash: () => this.crashes.fire(),
    });
    const markers = workspace.createFileSystemWatcher('**/{.git,.pair}', false, true);
    this.subscriptions = Disposable.from(
      markers,
      this.worker,
      markers.onDidCreate((uri) => this.discover().then(() => this.locate(uri))),
      markers.onDidDelete(this.discover),
      workspace.onDidChangeWorkspaceFolders(this.discover),
      window.onDidChangeActiveTextEditor(() => this.onTabChange()),
      window.tabGroups.onDidChangeTabs(() => this.onTabChange()),
      window.tabGroups.onDidChangeTabGroups(() => this.onTabChange()),
    );
  }

  get all(): Repository[] {
    return [...this.byRoot.values()];
  }

  /** That of the file last shown, unless the person has chosen another since. */
  get current(): Repository | undefined {
    return this.chosen ?? this.all[0];
  }

  /** The one whose board is shown. */
  get onBoard(): Repository | undefined {
    return this.visited ?? this.current;
  }

  /** The file in front, be it text or not. */
  get shown(): Located | undefined {
    const uri = shownUri();
    return uri && this.locate(uri);
  }

  choose(repository: Repository): void {
    this.chosen = repository;
    this.visit(undefined);
  }

  /** Shows a repository's board until another file comes to the front. Commands do not follow. */
  visit(repository: Repository | undefined): void {
    this.visited = repository;
    this.currentChanges.fire();
  }

  at(root: string): Repository | undefined {
    return this.byRoot.get(root);
  }

  /** The innermost repository of a file or folder. It reads the disk once for each folder. */
  locate(uri: Uri): Located | undefined {
    if (uri.scheme !== 'file') return undefined;
    if (workspace.getWorkspaceFolder(uri)?.uri.path === uri.path) {
      return this.locateFolder(uri.fsPath);
    }
    const parent = this.locateFolder(dirname(uri.fsPath));
    return parent && { ...parent, path: posix.join(parent.path, basename(uri.fsPath)) };
  }

  /** As `locate`, for the file that a document's text is saved to, which may lie behind a link. */
  locateDocument(document: TextDocument): Located | undefined {
    if (document.uri.scheme !== 'file') return undefined;
    const uri = this.realUris.get(document) ?? Uri.file(realPath(document.uri.fsPath));
    this.realUris.set(document, uri);
    return this.locate(uri);
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const watcher of this.folderWatchers) watcher.close();
    for (const repository of this.all) repository.dispose();
  }

  private locateFolder(folder: string): Located | undefined {
    if (this.folders.has(folder)) return this.folders.get(folder);
    let located: Located | undefined;
    try {
      located = this.findOnDisk(folder);
    } catch (error) {
      // One folder that cannot be read must not cost the others their badges.
      this.log.warn(toPairError(error).message);
    }
    this.folders.set(folder, located);
    return located;
  }

  private findOnDisk(folder: string): Located | undefined {
    const real = realPath(folder);
    const repo = repoAround(real);
    const isOurs = repo && (this.at(repo.root) || workspace.getWorkspaceFolder(Uri.file(folder)));
    // Sync keeps a repository of its own inside the git folder.
    if (!isOurs || /[\\/]\.git[\\/]/.test(repo.root)) return undefined;
    return { repository: this.open(repo), path: relativeToRepo(repo, real) ?? '' };
  }

  private async scan(): Promise<void> {
    const folders = openedFolders();
    // The editor's own watcher reports nothing under files.watcherExclude.
    for (const watcher of this.folderWatchers) watcher.close();
    this.folderWatchers = folders.map((folder) => watchFiles(folder, ['.git'], this.discover));

    const found = (await Promise.all(folders.map(findRepos))).flat();
    this.folders.clear();
    for (const repository of this.all) {
      repository.forgetWorkspaceFolders();
      const { root } = repository.repo;
      const isDeep = isRepoRoot(root) && workspace.getWorkspaceFolder(repository.uriOf(''));
      if (!isDeep && !found.some((repo) => repo.root === root)) this.close(repository);
    }
    for (const repo of found) this.open(repo);
    if (!this.chosen) this.followEditor();
    this.publishCount();
  }

  private open(repo: Repo): Repository {
    const known = this.at(repo.root);
    if (known) return known;
    const repository = new Repository(repo, this.log, this.worker);
    repository.onChange((topic) => this.changes.fire({ repository, topic }));
    this.byRoot.set(repo.root, repository);
    this.log.info(`Opened ${repo.root}`);
    this.announceList();
    return repository;
  }

  private close(repository: Repository): void {
    repository.dispose();
    this.byRoot.delete(repository.repo.root);
    if (this.chosen === repository) this.chosen = undefined;
    if (this.visited === repository) this.visited = undefined;
    this.log.info(`Closed ${repository.repo.root}`);
    this.announceList();
  }

  private announceList(): void {
    this.folders.clear();
    for (const repository of this.all) repository.isOneOfSeveral = this.byRoot.size > 1;
    // A look-up can open a repository, and listeners look things up.
    queueMicrotask(() => {
      this.publishCount();
      this.listChanges.fire();
      this.currentChanges.fire();
    });
  }

  private publishCount(): void {
    setContext('pair.repositoryCount', this.byRoot.size);
  }

  private onTabChange(): void {
    const shown = shownUri()?.toString();
    if (shown === this.lastShown) return;
    this.lastShown = shown;
    this.followEditor();
  }

  private followEditor(): void {
    const { shown } = this;
    if (shown) this.choose(shown.repository);
    else this.currentChanges.fire();
  }
}

function shownUri(): Uri | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  const isOtherEditor = input instanceof TabInputCustom || input instanceof TabInputNotebook;
  return isOtherEditor ? input.uri : window.activeTextEditor?.document.uri;
}
