import { type FSWatcher, lstatSync, statfsSync, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasErrno } from '../base/errors';
import { coveredBy } from '../base/overlap';
import { isInternal } from '../base/paths';
import { isRepoRoot, type Repo } from '../base/repo';
import { readText } from '../store/files';
import { findIgnored, listIgnored } from './ignored';
import { gitFields, pathspecsFor } from './run';

// Linux queues an event before the call that caused it returns, so a watch there can tell for certain
// that nothing has changed. It does not report an event that it dropped, nor what another machine wrote
// on a shared mount. Wherever either is possible, the answer here is "unknown".

/** The kernel's numbers for ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. */
const LOCAL_FILE_SYSTEMS = [
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
];
/** The user's other programs need watches too. */
const SHARE_OF_WATCHES = 1 / 16;
const MOST_FOLDERS = 20_000;
/** The queue is shared with this process's other watches, which are quiet unless it stands still. */
const SHARE_OF_QUEUE = 1 / 4;
const HEARTBEAT_MS = 1000;
const LONGEST_STALL_MS = 3000;
const CHANGES_THE_RULES = /(^|\/)\.git(ignore|attributes|modules)?$|\ufffd/;

function kernelLimit(name: string): number {
  return Number(readText(`/proc/sys/fs/inotify/${name}`) ?? 0);
}

/** The paths at which something has happened, in the folders that git does not ignore. */
export class TreeWatch {
  private readonly repo: Repo;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly root;
  private readonly mostEvents = kernelLimit('max_queued_events') * SHARE_OF_QUEUE;
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  private ignored = new Set<string>();
  private readonly nested = new Set<string>();
  private touched = new Set<string>();
  private events = 0;
  private lastBeat = performance.now();
  private isDoubted = false;

  private constructor(repo: Repo) {
    this.repo = repo;
    this.root = lstatSync(repo.root);
  }

  /** Undefined where a watch cannot be relied on. */
  static async start(repo: Repo): Promise<TreeWatch | undefined> {
    const isLocal =
      process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(repo.root).type >>> 0);
    if (!isLocal || repo.ignoresCase) return undefined;
    const started = new TreeWatch(repo);
    try {
      // Git also lists a folder that only happens to hold nothing but ignored files.
      const listed = (await listIgnored(repo)).filter((path) => started.isFolder(path));
      started.ignored = await findIgnored(repo, listed);
      await started.add(
        '',
        Math.min(MOST_FOLDERS, kernelLimit('max_user_watches') * SHARE_OF_WATCHES),
      );
      return started;
    } catch {
      started.close();
      return undefined;
    }
  }

  /** The files touched since the last call. Undefined when it cannot tell, from then on. */
  async take(): Promise<string[] | undefined> {
    // Between two turns of its loop, Node reads all that the kernel has queued.
    await nextTurn();
    await nextTurn();
    this.beat();
    const touched = [...this.touched].filter(
      (path) => !(this.ignored.has(path) && this.isFolder(path)),
    );
    this.touched = new Set();
    this.events = 0;
    const changesWatches = (path: string) =>
      CHANGES_THE_RULES.test(path) || this.watchers.has(path) || this.isFolder(path);
    this.isDoubted ||=
      lstatSync(this.repo.root).ino !== this.root.ino || touched.some(changesWatches);
    return this.isDoubted ? undefined : touched;
  }

  /** Git can track a file in an ignored folder, or in another repository's. It would change unseen. */
  async missesTrackedFile(): Promise<boolean> {
    const folders = [...this.ignored, ...this.nested];
    if (folders.length === 0) return false;
    const tracked = await gitFields(this.repo, ['ls-files', '-z', '--', ...pathspecsFor(folders)]);
    return tracked.some(coveredBy(this.repo, folders));
  }

  close(): void {
    clearInterval(this.heartbeat);
    for (const watcher of this.watchers.values()) watcher.close();
  }

  /** A folder is watched before it is read, so that nothing made in between is missed. */
  private async add(folder: string, most: number): Promise<void> {
    const absolute = join(this.repo.root, folder);
    if (this.watchers.size >= most || folder.includes('\ufffd'))
      throw new RangeError('Cannot watch');
    try {
      if (lstatSync(absolute).dev !== this.root.dev) throw new RangeError('Another mount');
      const watcher = watch(absolute, { persistent: false }, (_kind, name) =>
        this.note(folder, name),
      );
      this.watchers.set(
        folder,
        watcher.on('error', () => this.note(folder, null)),
      );
      if (folder !== '' && isRepoRoot(absolute)) return void this.nested.add(folder);
      for (const entry of await readdir(absolute, { withFileTypes: true })) {
        const path = posix.join(folder, entry.name);
        if (entry.isDirectory() && !isInternal(path) && !this.ignored.has(path))
          await this.add(path, most);
      }
    } catch (error) {
      if (!hasErrno(error, 'ENOENT', 'ENOTDIR')) throw error;
    }
  }

  private note(folder: string, name: string | null): void {
    this.isDoubted ||= name === null || ++this.events > this.mostEvents;
    const path = posix.join(folder, name ?? '');
    const isOurs = this.nested.has(folder) ? name === '.git' : folder !== '' || !isInternal(path);
    if (isOurs && !this.isDoubted) this.touched.add(path);
  }

  private beat(): void {
    const now = performance.now();
    this.isDoubted ||= now - this.lastBeat > LONGEST_STALL_MS;
    this.lastBeat = now;
  }

  private isFolder(path: string): boolean {
    try {
      return lstatSync(join(this.repo.root, path)).isDirectory();
    } catch {
      return false;
    }
  }
}
