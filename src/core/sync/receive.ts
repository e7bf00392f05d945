import { DAY } from '../base/format';
import { sha256 } from '../base/ids';
import { parseObject } from '../base/json';
import { LIMITS } from '../base/limits';
import type { Repo } from '../base/repo';
import { type ObjectReader, withObjects } from '../git/objects';
import { commitsAfter, relayOf } from '../git/relay';
import { isTalk } from '../messages/loop';
import { attach } from '../state/board/attachments';
import type { Attachment } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { updateState } from '../state/update';
import { BATCH, BATCH_FILE, BATCH_FORMAT, type Batch, filePath } from './batch';
import { eventKey, type Incoming, postArrivals, toIncoming } from './incoming';
import { SYNC_LIMITS } from './limits';
import { isPersonName } from './names';
import { notePush } from './pace';
import type { Peer, Run } from './progress';
import { localTimeOf } from './progress';
import { storeRoster } from './rosters';

export const BOARD_START = '0@0';
/** A newcomer gets every task, but only the talk of the last day. */
const BACKLOG_MS = DAY;
/** What is read is put on the board, and saved as read, once it has this much. */
const ROUND_BYTES = 1024 * 1024;

const PROBLEMS = {
  rewritten: 'Its history was rewritten. What had arrived is kept, and nothing arrives twice.',
  malformed: 'Part of its history is malformed or over a limit, and was passed over.',
  newer: 'It uses a newer Pair. Update Pair to read on.',
};

/** Reads what is new in each fetched history. Returns how many events and entries arrived. */
export async function receiveNews(run: Run, heads: Map<string, string>): Promise<number> {
  const moved = peersOf(run, heads).filter(({ person, head }) => heads.get(person) !== head);
  if (moved.length === 0) return 0;
  return withObjects(relayOf(run.scope.repo), async (objects) => {
    let count = 0;
    for (const peer of moved) {
      count += await new HistoryReader(run, peer, objects).readTo(heads.get(peer.person) ?? '');
    }
    return count;
  });
}

function peersOf({ progress }: Run, heads: Map<string, string>): Peer[] {
  const present = progress.peers.filter(({ person }) => heads.has(person));
  for (const person of heads.keys()) {
    const isKnown = person === progress.person || present.some((each) => each.person === person);
    if (isKnown || !isPersonName(person) || present.length >= SYNC_LIMITS.checkouts) continue;
    const isBacklog = progress.lastFetch === undefined;
    // The board may have outlived an earlier sync state.
    const peer = { person, isBacklog, mayRepeatFrom: isBacklog ? BOARD_START : undefined };
    progress.peers.push(peer);
    present.push(peer);
  }
  return present;
}

class HistoryReader {
  private readonly run: Run;
  private readonly peer: Peer;
  private readonly objects: ObjectReader;
  private seen = new Set<string>();
  private arrivals: Incoming[] = [];
  private lastWithRoster: Batch | undefined;
  private count = 0;

  constructor(run: Run, peer: Peer, objects: ObjectReader) {
    this.run = run;
    this.peer = peer;
    this.objects = objects;
  }

  async readTo(head: string): Promise<number> {
    const { run, peer } = this;
    const { commits, isContinuation } = await commitsAfter(run.scope.repo, head, peer.read);
    if (!isContinuation && head !== peer.read) {
      this.note(peer.read === undefined ? 'malformed' : 'rewritten');
      if (commits.length > 0) peer.mayRepeatFrom = BOARD_START;
    }
    await this.prepareForKill();

    let bytes = 0;
    let read = peer.read;
    let isComplete = true;
    for (const commit of commits) {
      run.scope.signal?.throwIfAborted();
      const reader = new BatchReader(this.objects, commit);
      const batch = await reader.batch();
      if (typeof batch === 'string') this.note(batch);
      else await this.take(batch, reader);
      isComplete = batch !== 'newer';
      if (!isComplete) break;
      read = commit;
      bytes += reader.bytes;
      if (bytes < ROUND_BYTES) continue;
      await this.finishRound(read);
      await run.save();
      bytes = 0;
    }
    await this.finishRound(read);
    if (isComplete) Object.assign(peer, { head, mayRepeatFrom: undefined, isBacklog: undefined });
    run.progress.commitsSincePacking += commits.length;
    await run.save();
    return this.count;
  }

  /**
   * Notes which of this peer's events are on the board already. A kill between writing the board
   * and saving the progress would otherwise make them arrive twice.
   */
  private async prepareForKill(): Promise<void> {
    const { run, peer } = this;
    readBoard(run.scope.repo, (board) => {
      peer.mayRepeatFrom ??= board.cursorAt(board.end);
      const hint = new RegExp(`@${peer.person}"`);
      for (const { event } of board.forwards(board.offsetOf(peer.mayRepeatFrom) ?? 0, hint)) {
        this.seen.add(eventKey(event));
      }
    });
    await run.save();
  }

  private async take(batch: Batch, reader: BatchReader): Promise<void> {
    const { run, peer } = this;
    const at = localTimeOf(run, batch.time);
    notePush(run.progress, { person: peer.person, at }, run.scope.now());
    if (batch.roster) this.lastWithRoster = batch;
    for (const stored of batch.events ?? []) {
      const incoming = toIncoming(stored, peer.person, run.progress.person);
      if (!incoming) this.note('malformed');
      if (!incoming || !this.isWanted(incoming)) continue;
      this.seen.add(eventKey(incoming.draft));
      const attachments = await reader.attachments(run.scope.repo, incoming.files);
      if (attachments.length < incoming.files.length) this.note('malformed');
      if (attachments.length > 0) incoming.draft.attachments = attachments;
      this.arrivals.push(incoming);
    }
    if (batch.memory && run.allows('memory')) {
      const { receiveEntries } = await import('./memory');
      const { changed, isMalformed } = await receiveEntries(run, peer.person, batch.memory);
      if (isMalformed) this.note('malformed');
      this.count += changed;
    }
  }

  private isWanted({ draft, task }: Incoming): boolean {
    const { privateTasks, joined } = this.run.progress;
    if (this.seen.has(eventKey(draft))) return false;
    if (task !== undefined) return !privateTasks.includes(task);
    return !this.peer.isBacklog || joined - Date.parse(draft.source.ts) < BACKLOG_MS;
  }

  private async finishRound(read: string | undefined): Promise<void> {
    const { run, peer, lastWithRoster } = this;
    const { scope, progress } = run;
    const arrivals = this.arrivals.splice(0);
    if (arrivals.length > 0) {
      const options = { person: progress.person, isBacklog: peer.isBacklog };
      await updateState(scope, (draft) => postArrivals(draft, arrivals, options));
    }
    if (lastWithRoster?.roster) {
      storeRoster(run, peer.person, lastWithRoster.roster, lastWithRoster.time);
    }
    if (arrivals.some(({ draft }) => isTalk(draft))) progress.lastTalk = scope.now();
    if (arrivals.length > 0) progress.lastNews = scope.now();
    if (read !== peer.read) peer.lastHeard = scope.now();
    peer.read = read;
    this.count += arrivals.length;
  }

  private note(problem: keyof typeof PROBLEMS): void {
    this.peer.problem = { message: PROBLEMS[problem], at: this.run.scope.now() };
  }
}

/** Reads one fetched commit, within the limits. No file of it is ever checked out. */
class BatchReader {
  /** How much has been read. */
  bytes = 0;
  private readonly objects: ObjectReader;
  private readonly commit: string;

  constructor(objects: ObjectReader, commit: string) {
    this.objects = objects;
    this.commit = commit;
  }

  async batch(): Promise<Batch | 'malformed' | 'newer'> {
    const bytes = await this.read(BATCH_FILE, SYNC_LIMITS.batchBytes);
    const stored = parseObject(bytes?.toString() ?? '');
    if (typeof stored?.format === 'number' && stored.format > BATCH_FORMAT) return 'newer';
    return BATCH.safeParse(stored).data ?? 'malformed';
  }

  /** Stores those of the files that are there and match their checksums. */
  async attachments(repo: Repo, files: Incoming['files']): Promise<Attachment[]> {
    const attachments: Attachment[] = [];
    for (const { name, sha256: checksum, hasPreview } of files) {
      const room = Math.min(LIMITS.attachmentBytes, SYNC_LIMITS.fileBytesPerBatch - this.bytes);
      const bytes = await this.read(filePath(checksum), room);
      if (!bytes || sha256(bytes) !== checksum) continue;
      attachments.push(attach(repo, { name, bytes }, { withPreview: hasPreview }));
    }
    return attachments;
  }

  /** Undefined when the file is missing or too large. */
  private async read(path: string, mostBytes: number): Promise<Buffer | undefined> {
    const bytes = await this.objects
      .blob(`${this.commit}:${path}`, mostBytes)
      // Either the file is missing or git has failed. Reading the commit tells which, since it
      // throws only in the second case.
      .catch(() => this.objects.blob(this.commit, 0));
    this.bytes += bytes?.length ?? 0;
    return bytes;
  }
}
