import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MINUTE } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Repo } from '../base/repo';
import { userFolder } from './attributes';
import { commonGitFolder, gitFolder } from './folders';
import { headBranch, headStamp } from './head';
import { pathspecsFor } from './run';
import { type GitStatus, readGitStatus } from './status';
import { TreeWatch } from './tree-watch';

// `git status` looks at every file. A server that outlives its calls remembers git's answer, and asks
// again only about the paths that a watch has reported. On any doubt it asks about everything.

/** No watch sees a write through a memory map, or through a hard link from outside the checkout. */
const LONGEST_UNCHECKED_MS = MINUTE;
const UNUSED_MS = 30 * MINUTE;
const MOST_CHECKOUTS = 4;

interface Known {
  status: GitStatus;
  /** Of the index and HEAD. */
  stamp: string;
  /** When git was last asked about everything. */
  time: number;
}

export class WatchedStatus {
  private readonly repo: Repo;
  private watch: TreeWatch | undefined;
  private known: Known | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private failedAt = -Infinity;
  /** Of git's settings when the watch began. They decide which folders it leaves out. */
  private rules = '';

  constructor(repo: Repo) {
    this.repo = repo;
  }

  /** With all untracked files. The counts of commits ahead and behind may be out of date. */
  read(): Promise<GitStatus> {
    // Starting a watch takes longer than asking git, so no call waits for that.
    return this.watch ? this.inTurn(() => this.update()) : this.askGit();
  }

  /** Does the work of the next `read` now, while nobody waits. */
  prepare(): Promise<void> {
    return this.inTurn(async () => {
      if (performance.now() - (this.known?.time ?? 0) > LONGEST_UNCHECKED_MS)
        this.known = undefined;
      if (this.watch) await this.update();
      if (this.watch || performance.now() - this.failedAt < UNUSED_MS) return;
      // What happens inside a submodule is not watched, and its status is a part of this one.
      const hasSubmodules = existsSync(join(this.repo.root, '.gitmodules'));
      this.rules = rulesOf(this.repo);
      this.watch = hasSubmodules ? undefined : await TreeWatch.start(this.repo);
      if (!this.watch || (await this.watch.missesTrackedFile())) this.failedAt = performance.now();
      if (this.watch) await this.update();
    });
  }

  close(): void {
    this.watch?.close();
    this.watch = undefined;
    this.known = undefined;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => this.close());
    return result;
  }

  private async update(): Promise<GitStatus> {
    const touched = await this.watch?.take();
    if (!touched || this.rules !== rulesOf(this.repo)) {
      this.close();
      return this.askGit();
    }
    const [{ known }, stamp] = [this, stampOf(this.repo)];
    if (known?.stamp === stamp && touched.length === 0) return known.status;

    // Git finds a rename only when it is asked about both names.
    const hasRename = known?.status.changes.some(
      ({ from, code }) => from !== undefined || code === '.A',
    );
    if (known?.stamp !== stamp || hasRename || pathspecsFor(touched).length === 0) {
      const [status, isBlind] = await Promise.all([this.askGit(), this.watch?.missesTrackedFile()]);
      this.known = { stamp, time: performance.now(), status };
      if (isBlind) this.close();
      return status;
    }
    const [{ changes }, isTouched] = [await this.askGit(touched), coveredBy(this.repo, touched)];
    const others = known.status.changes.filter(({ path }) => !isTouched(path));
    // As in git's own list, a path's untracked entry comes after its tracked one.
    const all = [...others, ...changes].sort(
      (a, b) => Number(a.code === '??') - Number(b.code === '??'),
    );
    known.status = { ...known.status, changes: all };
    return known.status;
  }

  private askGit(paths?: string[]): Promise<GitStatus> {
    return readGitStatus(this.repo, { untracked: 'all', paths });
  }
}

function stampOf(repo: Repo): string {
  return [describeFile(join(gitFolder(repo), 'index')), headStamp(repo), headBranch(repo)].join();
}

function rulesOf(repo: Repo): string {
  const files = [
    ...['config', 'info/exclude', 'info/attributes'].map((name) =>
      join(commonGitFolder(repo), name),
    ),
    ...['config', 'ignore', 'attributes'].map((name) => join(userFolder(), name)),
    join(homedir(), '.gitconfig'),
  ];
  return files.map(describeFile).join();
}

function describeFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Undefined in a process that ends with its call. */
let watched: Map<string, { status: WatchedStatus; expiry: NodeJS.Timeout }> | undefined;

/** From now on, this process watches the checkouts that `watchedStatus` is asked about. */
export function startWatching(): void {
  watched ??= new Map();
}

/** Undefined unless this process watches the checkout. */
export function watchedStatus(repo: Repo): Promise<GitStatus> | undefined {
  const all = watched;
  if (all && !all.has(repo.root) && all.size < MOST_CHECKOUTS) {
    const status = new WatchedStatus(repo);
    const expiry = setTimeout(() => {
      status.close();
      all.delete(repo.root);
    }, UNUSED_MS);
    all.set(repo.root, { status, expiry: expiry.unref() });
  }
  const entry = all?.get(repo.root);
  entry?.expiry.refresh();
  return entry?.status.read();
}

/** For the time between two calls. A failure only leaves the next one to ask git. */
export function prepareWatched(): void {
  for (const { status } of watched?.values() ?? []) status.prepare().catch(() => {});
}
