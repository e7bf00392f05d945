import { PairError, toPairError } from '../base/errors';
import { MB } from '../base/limits';
import type { Scope } from '../base/repo';
import { headStamp } from '../git/head';
import { BRANCHES_FILE, type Branches, readBranches } from '../journal/branches';
import { changeJournal } from '../journal/change';
import { hasTransition, whileCommitting, whoIsCommitting } from '../journal/committing';
import { type Journal, readJournal } from '../journal/journal';
import {
  type Attribute,
  type GivenSheet,
  JOURNAL_LIMITS,
  type RecordedChange,
} from '../journal/records';
import { statAt } from '../journal/working-file';
import { PAIR_ITSELF } from '../state/model/participant';
import { keepAuthors } from '../state/participants/authors';
import { publishTouches } from '../state/participants/touches';
import { updateState } from '../state/update';
import { hasPairFolder } from '../store/folders';
import { removeSnapshot } from '../store/snapshots';
import type { Transaction } from '../store/transaction';
import { addVersions } from './add-versions';
import { askGit, type FileBatch, filesOfDeletedFolders } from './ask-git';
import { findFiles, isUpToDate, type Survey, type SurveyOptions } from './find-files';
import { waitForCommitHooks, whoRunsCommitHooks } from './hidden-lines';
import { announceLosses, withoutFalseAlarms } from './losses';
import { isPruningDue, prune } from './prune';
import { affectsOthers, JournalWriter } from './writer';

const MOST_ATTEMPTS = 8;
/** These bound the memory used, and how long the lock is held at a time. */
const BATCH_FILES = 2000;
const BATCH_BYTES = 16 * MB;

export interface RecordOptions extends SurveyOptions {
  /** Names each change's author. By default the tool calls in flight do, and failing those, claims. */
  attribute?: Attribute;
  /** Works out the same result in memory, and stores nothing. */
  isDryRun?: boolean;
  /** Only for the recording that ends a transition. */
  given?: ReadonlyMap<string, GivenSheet>;
}

export interface Recording {
  changes: RecordedChange[];
  hasHeadMoved: boolean;
  isListed: Survey['isListed'];
  index: Survey['index'];
  /** The files for which it was as good as a thorough one, since the journal knew nothing of them. */
  fresh: ReadonlySet<string>;
  /** As it is afterwards. */
  journal: Journal;
}

/** The up-to-date journal for a call that only reads. It works in a sandbox, and sets nothing up. */
export async function currentJournal(scope: Scope, paths?: readonly string[]): Promise<Journal> {
  // The hooks of a commit may have set others' lines aside for a moment, which is no loss.
  if (
    hasPairFolder(scope.repo) &&
    (whoIsCommitting(scope.repo) ?? (await whoRunsCommitHooks(scope))) === undefined
  ) {
    try {
      return (await recordAndTell(scope, { paths })).journal;
    } catch (error) {
      if (toPairError(error).code !== 'storage') throw error;
    }
  }
  return (await recordChanges(scope, { paths, isDryRun: true })).journal;
}

/** The usual way to record: those who turn out to have lost work are told on the board. */
export async function recordAndTell(
  scope: Scope,
  { hasWaited, ...options }: Omit<RecordOptions, 'isDryRun'> & { hasWaited?: boolean } = {},
): Promise<Recording> {
  if (!hasWaited) await waitForCommitHooks(scope);
  const recording = await recordChanges(scope, options);
  const { changes, hasHeadMoved, journal } = recording;
  if (!hasHeadMoved && !changes.some(affectsOthers)) return recording;

  const news = withoutFalseAlarms(journal, changes);
  await updateState(scope, (draft) => {
    // The hook after a tool call reports that call's losses, since it knows whether they were meant.
    const inCall = draft.participants
      .filter(({ activity }) => activity?.calls.length)
      .map(({ name }) => name);
    announceLosses(
      draft,
      news.filter(({ author }) => !inCall.includes(author ?? '')),
    );
    publishTouches(draft, journal.summaries());
  });
  return recording;
}

/**
 * Brings the journal up to date with the working tree, and leaves it to the caller to report losses.
 * Where nothing has changed, it takes no lock.
 */
export async function recordChanges(scope: Scope, options: RecordOptions = {}): Promise<Recording> {
  const changes: RecordedChange[] = [];
  const fresh = new Set<string>();
  let hasHeadMoved = false;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const mustWait = !options.isDryRun && !options.given && hasTransition(scope.repo);
    if (mustWait) await exclusively(scope, PAIR_ITSELF, async () => {});
    const survey = await findFiles(scope, options);
    // The files of a transition are recorded even if their bytes and their basis are as they were.
    survey.paths = [...new Set([...survey.paths, ...(options.given?.keys() ?? [])])];
    const { header } = survey.journal;
    hasHeadMoved ||= header.head !== undefined && header.head !== survey.head;

    const journal =
      !options.given?.size && isUpToDate(survey, options)
        ? survey.journal
        : await inBatches(scope, survey, options, { changes, fresh });
    const { isListed, index } = survey;
    if (journal) return { changes, fresh, hasHeadMoved, isListed, index, journal };
  }
  throw new PairError('git', 'HEAD kept moving while Pair recorded the changes. Try again.');
}

/** The calls that are inside `exclusively`, and may enter it again. */
const exclusive = new WeakSet<Scope>();

/** Runs `work` when no commit or transition is under way, and keeps others from starting meanwhile. */
export function exclusively<Result>(scope: Scope, author: string, work: () => Promise<Result>) {
  if (exclusive.has(scope)) return work();
  return whileCommitting(scope, author, async () => {
    await finishTransition(scope, { isInterrupted: true });
    exclusive.add(scope);
    return work().finally(() => exclusive.delete(scope));
  });
}

/** Changes what is stored of the branches, where no ref or file has to change with it. */
export function changeBranches(scope: Scope, change: (branches: Branches) => void): Promise<void> {
  return exclusively(scope, PAIR_ITSELF, () =>
    changeJournal(scope, (transaction) => {
      const branches = readBranches(scope.repo);
      change(branches);
      transaction.write(BRANCHES_FILE, JSON.stringify(branches));
    }),
  );
}

/** Carries out the stored transition, if there is one. The caller must be in `exclusively`. */
export async function finishTransition(scope: Scope, { isInterrupted = false } = {}) {
  if (!hasTransition(scope.repo)) return;
  const { carryOut } = await import('./transition');
  const unstoppable = { ...scope, signal: undefined };
  await carryOut(unstoppable, isInterrupted, async (sheets) => {
    const given = new Map(sheets.map((sheet) => [sheet.path, sheet]));
    await recordChanges(unstoppable, { paths: [], given });
  });
}

/** Works through the files that were found, and adds to the two lists. Undefined when HEAD moved meanwhile. */
async function inBatches(
  scope: Scope,
  survey: Survey,
  options: RecordOptions,
  { changes, fresh }: { changes: RecordedChange[]; fresh: Set<string> },
): Promise<Journal | undefined> {
  const queue = [...survey.paths];
  const queued = new Set(queue);
  const dryWriter = options.isDryRun
    ? new JournalWriter(scope, readJournal(scope.repo))
    : undefined;
  let journal: Journal;
  do {
    const batch = await askGit(scope, survey, nextBatch(scope, queue), options);
    const writer = dryWriter
      ? addVersions(scope, dryWriter, batch)
      : await addVersionsAndSave(scope, batch);
    if (!writer) return undefined;
    for (const change of writer.changes.splice(0)) changes.push(change);
    for (const [path, { isFresh }] of batch.lookups.files) if (isFresh) fresh.add(path);
    journal = writer.journal;

    for (const path of await filesOfDeletedFolders(scope, batch)) {
      if (!queued.has(path)) queue.push(path);
      queued.add(path);
    }
  } while (queue.length > 0);

  if (!dryWriter && isPruningDue(journal, scope.now())) await prune(scope);
  return journal;
}

function nextBatch({ repo }: Scope, queue: string[]): string[] {
  let bytes = 0;
  const end = queue.findIndex((path, at) => {
    if (at === BATCH_FILES || bytes > BATCH_BYTES) return true;
    bytes += Math.min(statAt(repo, path)?.size ?? 0, JOURNAL_LIMITS.fileBytes);
    return false;
  });
  return queue.splice(0, end < 0 ? queue.length : end);
}

/** The one step that holds the journal's lock. */
async function addVersionsAndSave(
  scope: Scope,
  batch: FileBatch,
): Promise<JournalWriter | undefined> {
  const writer = await changeJournal(scope, (transaction) => {
    if (headStamp(scope.repo) !== batch.survey.stamp) return undefined;
    if (!batch.given && hasTransition(scope.repo)) return undefined;
    const done = addVersions(scope, new JournalWriter(scope, readJournal(scope.repo)), batch);
    if (!done) return undefined;
    saveAuthorsSessions(scope, transaction, done);
    done.save(transaction);
    return done;
  });
  if (writer) for (const snapshot of [...batch.snapshots.values()].flat()) removeSnapshot(snapshot);
  return writer;
}

/** Lets each author be recognised again, should `.pair/` be deleted. */
function saveAuthorsSessions(
  scope: Scope,
  transaction: Transaction,
  { changes, journal, state }: JournalWriter,
) {
  const names = new Set(changes.flatMap(({ author }) => author ?? []));
  if (names.size === 0) return;
  const writers = state().participants.filter(({ name }) => names.has(name));
  keepAuthors(scope.repo, transaction, writers, (name) => journal.hasAuthor(name));
}
