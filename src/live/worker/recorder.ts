import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { toPairError } from '../../core/base/errors';
import { MINUTE, SECOND } from '../../core/base/format';
import type { Scope } from '../../core/base/repo';
import { gitFolder } from '../../core/git/folders';
import { FAULTS_FILE } from '../../core/guard/health';
import { BRANCHES_FILE } from '../../core/journal/branches';
import { whoIsCommitting } from '../../core/journal/committing';
import { journalFolder, readJournal } from '../../core/journal/journal';
import { describeStat, statAt } from '../../core/journal/working-file';
import { recordAndTell } from '../../core/recording/record';
import { PARTICIPANTS_FILE } from '../../core/state/model/files';
import type { PersonsAct } from '../../core/state/model/state';
import { readState } from '../../core/state/update';
import { reportAct, unsavedPaths } from '../../core/state/windows';
import { BOARD_FILE, hasPairFolder } from '../../core/store/folders';
import { INDEX_FILE } from '../../core/store/journal-files';
import { type Watcher, watchFiles, watchPairFiles } from '../../core/store/watch';
import { watchChecks } from '../checks';
import { coalesced } from '../coalesced';
import { watchWorkingTree } from '../working-tree';
import { tell } from './protocol';
import { type ComingSave, ExpectedSaves, recordSave, type Save } from './saves';
import { readWork, type Work } from './work';

/** A file that is caught half written would count as a loss, so writing has to pause first. */
const QUIET_MS = 40;
const LONGEST_WAIT_MS = 2 * SECOND;
/** The time that a window has to claim a save as the person's. */
const SAVE_GRACE_MS = SECOND;
/** A window hears of an undo in the explorer only after the files have come or gone. */
const UNDO_GRACE_MS = 400;
/** For more than these, one look at the whole tree is quicker. */
const MOST_NAMED_PATHS = 50;
const PUBLISH_DELAY_MS = 10;

const recorders = new Map<string, Recorder>();

/** Records what changes in a checkout while a window shows it, and tells the window. */
class Recorder {
  private readonly scope: Scope;
  private readonly watchers: Watcher[];
  private journalWatcher: Watcher | undefined;
  /** The empty path stands for the whole tree. */
  private readonly changed = new Set<string>();
  private readonly saves = new ExpectedSaves();
  private lastChange = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private published: Work | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;
  private readonly recordChanged = coalesced(() => this.warnOfFailure(() => this.record()));
  private readonly publishSoon = coalesced(
    () => this.warnOfFailure(() => this.publish()),
    PUBLISH_DELAY_MS,
  );

  constructor(scope: Scope) {
    this.scope = scope;
    this.watchers = [
      watchWorkingTree(scope.repo, (path) => this.recordSoon(path), MINUTE),
      watchPairFiles(scope.repo, [PARTICIPANTS_FILE, BOARD_FILE, FAULTS_FILE], this.publishSoon),
      watchChecks(scope.repo, this.publishSoon),
    ];
    void this.publishSoon();
  }

  recordSoon(path = ''): void {
    this.changed.add(path);
    this.lastChange = performance.now();
    void this.recordChanged();
  }

  /** `save` is absent when its author is unknown. */
  beforeSave(path: string, save?: ComingSave): Promise<void> {
    if (save) this.saves.expect(this.scope, path, save);
    return this.recordNow([path]);
  }

  afterSave(save: Save): Promise<void> {
    return this.enqueue(() => recordSave(this.scope, save, this.saves.end(this.scope, save.path)));
  }

  beginAct(windowId: string, act: Omit<PersonsAct, 'until'>): Promise<void> {
    return this.enqueue(() => reportAct(this.scope, windowId, act));
  }

  async endAct(windowId: string, paths: string[]): Promise<void> {
    await Promise.all([
      this.recordNow(paths.length > MOST_NAMED_PATHS ? undefined : paths),
      this.enqueue(() => reportAct(this.scope, windowId, undefined)),
    ]);
  }

  recordNow(paths?: string[]): Promise<void> {
    return this.enqueue(async () => {
      // The hooks of a commit may have set others' lines aside for a moment.
      if (whoIsCommitting(this.scope.repo) === undefined)
        await recordAndTell(this.scope, { paths, attribute: this.saves.attribution(this.scope) });
      else for (const path of paths ?? ['']) this.recordSoon(path);
    });
  }

  /** Runs after all that was asked for earlier, unless Pair is no longer in use by then. */
  private enqueue(task: () => Promise<void>): Promise<void> {
    const run = this.queue.then(async () => {
      if (this.isClosed || !hasPairFolder(this.scope.repo)) return;
      await task();
      if (this.isClosed) return;
      // The first recording makes the folder.
      const folder = journalFolder(this.scope.repo);
      this.journalWatcher ??= watchFiles(folder, [INDEX_FILE, BRANCHES_FILE], this.publishSoon);
      void this.publishSoon();
    });
    this.queue = run.catch(() => {});
    return run;
  }

  /** Resolves once the recording under way has ended. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const watcher of [...this.watchers, this.journalWatcher]) watcher?.close();
    await this.queue;
  }

  private async record(): Promise<void> {
    if (this.changed.size === 0) return;
    const deadline = performance.now() + LONGEST_WAIT_MS;
    do await sleep(QUIET_MS / 2);
    while (this.isInFlux() && performance.now() < deadline);

    const isWhole = this.changed.has('') || this.changed.size > MOST_NAMED_PATHS;
    const paths = isWhole ? undefined : [...this.changed];
    this.changed.clear();
    await this.recordNow(paths);
  }

  private isInFlux(): boolean {
    const { repo } = this.scope;
    const isBeingSaved = (path: string) => {
      const stats = statAt(repo, path);
      const isFresh = stats && Date.now() - stats.ctimeMs < SAVE_GRACE_MS;
      return isFresh && readJournal(repo).entry(path)?.stat !== describeStat(stats);
    };
    const hasComeOrGone = (path: string) => {
      const stats = statAt(repo, path);
      return !stats || Date.now() - stats.birthtimeMs < SECOND;
    };
    const quietFor = performance.now() - this.lastChange;
    return (
      quietFor < QUIET_MS ||
      (quietFor < UNDO_GRACE_MS &&
        [...this.changed].slice(0, MOST_NAMED_PATHS).some(hasComeOrGone)) ||
      existsSync(join(gitFolder(repo), 'index.lock')) ||
      unsavedPaths(readState(this.scope)).some(isBeingSaved)
    );
  }

  private publish(): void {
    if (this.isClosed) return;
    const work = readWork(this.scope);
    // Pauses, touches and faults lapse without a change to any file.
    const untilResumed = (work.pausedUntil ?? Infinity) - this.scope.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(this.publishSoon, Math.min(MINUTE, untilResumed));
    if (isDeepStrictEqual(work, this.published)) return;
    this.published = work;
    tell({ type: 'work', root: this.scope.repo.root, work });
  }

  private async warnOfFailure(task: () => unknown): Promise<void> {
    try {
      await task();
    } catch (error) {
      this.scope.warn(toPairError(error).message);
    }
  }
}

export function recorderOf({ repo }: Scope): Recorder | undefined {
  return recorders.get(repo.root);
}

export function startRecorder(scope: Scope): void {
  void stopRecorder(scope);
  recorders.set(scope.repo.root, new Recorder(scope));
}

export async function stopRecorder(scope: Scope): Promise<void> {
  const recorder = recorderOf(scope);
  recorders.delete(scope.repo.root);
  await recorder?.close();
}

export function stopRecorders(): void {
  for (const recorder of recorders.values()) void recorder.close();
}
