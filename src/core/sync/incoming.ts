import { checkForLoop, isTalk } from '../messages/loop';
import type { BoardEvent, EventDraft, Source } from '../state/board/event';
import { type BoardReader, readBoard } from '../state/board/reader';
import { readFolds } from '../state/folds/read';
import { stepOf, withNames } from '../state/folds/step';
import type { Task } from '../state/folds/task';
import { foldTask, objectionTo } from '../state/folds/task-fold';
import { isRemoteName, PAIR_ITSELF } from '../state/model/participant';
import type { Draft } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { SHARED_EVENT, SHARED_NAME, type SharedEvent } from './batch';
import { localName, withLocalMentions } from './names';
import { unstampedOrigin } from './outgoing';

/** Another checkout's event, in this one's names, before its files and its reply are resolved. */
export interface Incoming {
  draft: EventDraft & { source: Source };
  answers?: SharedEvent['replyTo'];
  files: NonNullable<SharedEvent['files']>;
  task?: string;
}

/** Undefined unless it is well formed. `sender` is the person whose ref holds it. */
export function toIncoming(stored: unknown, sender: string, person: string): Incoming | undefined {
  const { data: event } = SHARED_EVENT.safeParse(stored);
  if (!event) return undefined;
  const { origin, seq, clock, ts, kind, refs, task } = event;
  const isOfTask = kind === 'task' || kind === 'review';
  const data = task && taskData(task, person);
  if (isOfTask ? !data : task) return undefined;

  const draft = {
    agent: `${event.agent}@${sender}`,
    kind,
    text: withLocalMentions(event.text, person),
    refs,
    to: event.to === undefined ? undefined : localName(event.to, person),
    data,
    source: { origin, seq, clock, ts },
  };
  return { draft, answers: event.replyTo, files: event.files ?? [], task: task?.id };
}

function taskData(task: NonNullable<SharedEvent['task']>, person: string): EventDraft['data'] {
  const told = { id: task.id, next: task.next, validate: task.validate };
  if (task.step === undefined) return { told };
  const parsed = stepOf({ data: { task: task.id, step: task.step } });
  if (!parsed || parsed.step.type === 'clear') return undefined;

  let areNamesShared = true;
  const step = withNames(parsed.step, (name) => {
    areNamesShared &&= SHARED_NAME.safeParse(name).success;
    return localName(name, person);
  });
  return areNamesShared ? { task: task.id, step, told } : undefined;
}

/** Equal for two arrivals of one event. */
export function eventKey({ agent, source }: EventDraft): string {
  return [agent, source?.origin, source?.seq, source?.ts].join('\n');
}

/** How far back the event that a reply answers is looked for. Beyond, the reply stands alone. */
const REPLY_REACH_BYTES = 4 * 1024 * 1024;

/** Puts other checkouts' events on the board, with what must follow from them. */
export function postArrivals(
  draft: Draft,
  arrivals: Incoming[],
  { person, isBacklog }: { person: string; isBacklog?: boolean },
): void {
  readBoard(draft.repo, (board) => {
    const ids = new LocalIds(board, person);
    const posted = arrivals.map(({ draft: event, answers }) =>
      ids.add(draft.post({ ...event, replyTo: answers && ids.of(answers) })),
    );
    settleTasks(draft, board, posted);
    const talk = posted.filter(isTalk).length;
    if (talk > 0 && !isBacklog) checkForLoop(draft, talk);
  });
}

/** The ids that events have on this board. It reads back only as far as it is asked to. */
class LocalIds {
  private readonly known = new Map<string, string>();
  private readonly board: BoardReader;
  private readonly person: string;
  private readonly earlier;
  private readonly origin: string | undefined;

  constructor(board: BoardReader, person: string) {
    this.board = board;
    this.person = person;
    this.earlier = board.backwards();
    this.origin = board.lastStamp()?.origin;
  }

  add(event: BoardEvent): BoardEvent {
    if (event.source) this.known.set(`${event.source.origin} ${event.source.seq}`, event.id);
    return event;
  }

  of({ origin, seq }: NonNullable<Incoming['answers']>): string | undefined {
    if (origin === this.origin) return String(seq);
    if (origin === unstampedOrigin(this.person)) return `o${seq - 1}`;
    const key = `${origin} ${seq}`;
    while (!this.known.has(key)) {
      const { done, value } = this.earlier.next();
      if (done || this.board.end - value.start > REPLY_REACH_BYTES) break;
      this.add(value.event);
    }
    return this.known.get(key);
  }
}

function settleTasks(draft: Draft, board: BoardReader, posted: BoardEvent[]): void {
  const arrived = new Map<string, BoardEvent[]>();
  for (const event of posted) {
    const id = stepOf(event)?.task;
    if (id !== undefined) arrived.set(id, [...(arrived.get(id) ?? []), event]);
  }
  if (arrived.size === 0) return;
  const offsets = new Map(readFolds(draft.repo).tasks.map((task) => [task.id, task.offsets]));

  for (const [id, events] of arrived) {
    const known = (offsets.get(id) ?? []).flatMap((offset) => board.at(offset) ?? []);
    const task = foldTask([...known, ...events]);
    if (!task) continue;
    for (const name of [task.driver, task.navigator]) {
      const participant = participantNamed(draft, name);
      if (participant) participant.keepsName = true;
    }
    tellLosers(draft, foldTask(known), task);
  }
}

/** Tells each participant here whose step has lost against one from elsewhere. */
function tellLosers(draft: Draft, before: Task | undefined, task: Task): void {
  const standing = new Set(task.timeline.map(({ event }) => event));
  const told = new Set<string>();
  for (const { event, by, step } of before?.timeline ?? []) {
    if (standing.has(event) || isRemoteName(by) || told.has(by)) continue;
    told.add(by);
    const reason = objectionTo(task, by, step) ?? `it is ${task.state} now`;
    const text = `Your step "${step.type}" on task ${task.id} does not count, since one in another checkout came first: ${reason}. See pair task show ${task.id} before you go on.`;
    draft.post({ agent: PAIR_ITSELF, kind: 'task', to: by, text, replyTo: event });
  }
}
