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
import { UNUSED_MS } from './watches';

// `git status` looks at every file. A server that outlives its calls remembers git's answer, and asks
// again only about the paths that a watch has reported. On any doubt it asks about everything.

/** No watch sees a write through a memory map, or through a hard link from outside the checkout. */
const LONGEST_UNCHECKED_MS = MINUTE;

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
  /** The files that were touched since `known` was brought up to date. */
  private readonly unasked = new Set<string>();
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

  /**
   * As `read`, but where only a few files were touched, git is not asked about those. They are named
   * instead, and the status leaves them out.
   */
  async glance(): Promise<{ status: GitStatus; touched: string[] }> {
    if (!this.watch) return { status: await this.askGit(), touched: [] };
    return this.inTurn(async () => {
      const { known, touched } = await this.takeNews();
      const status = known ? without(this.repo, known.status, touched) : await this.askAnew();
      return { status, touched: known ? touched : [] };
    });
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

  /** `known` is absent unless it still holds for all but the touched files. */
  private async takeNews(): Promise<{ known?: Known; touched: string[] }> {
    const latest = await this.watch?.take();
    if (!latest || this.rules !== rulesOf(this.repo)) this.close();
    for (const path of latest ?? []) this.unasked.add(path);
    const [{ known }, touched] = [this, [...this.unasked]];
    if (known?.stamp !== stampOf(this.repo)) return { touched };
    if (touched.length === 0) return { known, touched };
    // Git finds a rename only when it is asked about both names.
    const hasRename = known.status.changes.some(
      ({ from, code }) => from !== undefined || code === '.A',
    );
    return hasRename || pathspecsFor(touched).length === 0 ? { touched } : { known, touched };
  }

  private async askAnew(): Promise<GitStatus> {
    const stamp = stampOf(this.repo);
    const [status, isBlind] = await Promise.all([this.askGit(), this.watch?.missesTrackedFile()]);
    this.unasked.clear();
    if (this.watch) this.known = { stamp, time: performance.now(), status };
    if (isBlind) this.close();
    return status;
  }

  private async update(): Promise<GitStatus> {
    const { known, touched } = await this.takeNews();
    if (!known) return this.askAnew();
    if (touched.length === 0) return known.status;
    const { changes } = await this.askGit(touched);
    const others = without(this.repo, known.status, touched).changes;
    this.unasked.clear();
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

function without(repo: Repo, status: GitStatus, paths: string[]): GitStatus {
  if (paths.length === 0) return status;
  const isLeftOut = coveredBy(repo, paths);
  return { ...status, changes: status.changes.filter(({ path }) => !isLeftOut(path)) };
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
