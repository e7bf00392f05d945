import { toPairError } from '../base/errors';
import { clip } from '../base/format';
import { asString, isObject, isString } from '../base/json';
import { LIMITS } from '../base/limits';
import { word } from '../base/safe-text';
import { findSecret } from '../base/secrets';
import { readAttachment } from '../state/board/attachments';
import { type Attachment, type BoardEvent, isMessage, type Stamp } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { type Step, stepOf, withNames } from '../state/folds/step';
import { isRemoteName, PAIR_ITSELF } from '../state/model/participant';
import { filePath, SHARED_EVENT, type SharedEvent } from './batch';
import { SYNC_LIMITS } from './limits';
import { sharedName, withSharedMentions } from './names';
import type { Run } from './progress';

// The one place where an event of this board becomes one that leaves. It builds each from named
// fields, so whatever it does not know stays: refusals, losses, decisions, commits and the like.

const WITHHELD = '(not sent)';

export interface Outgoing {
  event?: SharedEvent;
  files?: Map<string, Buffer>;
  /** What its author should know was held back, and why. */
  withheld: string[];
}

interface Circumstances {
  /** The participants of this checkout. */
  names: Set<string>;
  /** It was written while sync was off. */
  wasOff: boolean;
}

type TaskPart = ReturnType<typeof taskPartOf>;

export async function toOutgoing(
  run: Run,
  event: BoardEvent,
  { names, wasOff }: Circumstances,
): Promise<Outgoing> {
  const { person, privateTasks } = run.progress;
  const task = taskPartOf(event, person);
  if (!isForOthers(event, task)) return { withheld: [] };
  if (wasOff && task?.step?.type === 'add') privateTasks.push(task.id);
  const obstacle = obstacleTo(run, task);
  if (obstacle) {
    return { withheld: isRemoteName(event.to) && !wasOff ? [`It was not sent: ${obstacle}`] : [] };
  }

  const { ts, agent, kind } = event;
  const to = event.to === undefined ? undefined : sharedName(event.to, person);
  const envelope = { ...stampOf(event, person), ts, agent, kind, to };
  // Even when its text is withheld, a task's step must be sent, or the task's state would differ
  // between checkouts.
  const bare = task?.step && {
    ...envelope,
    text: WITHHELD,
    task: withoutWords(task.id, task.step),
  };
  if (wasOff) return checked(bare, []);

  const words = [event.text, ...event.refs, ...Object.values(task?.step ?? {}), task?.validate];
  const secret = await findSecret(words.filter(isString).join('\n'));
  if (secret) return checked(bare, [`Its text was not sent: it seems to hold ${secret}.`]);

  const { body, files, reasons } = await bodyOf(run, event, task?.step, names);
  return { ...checked({ ...envelope, ...body, task }, reasons), files };
}

function isForOthers(event: BoardEvent, task: TaskPart): boolean {
  if (event.source || event.agent === PAIR_ITSELF) return false;
  // To clear is to forget a task in one checkout.
  if (task) return task.step?.type !== 'clear';
  return isMessage(event) || (event.kind === 'answer' && isRemoteName(event.to));
}

function obstacleTo(run: Run, task: TaskPart): string | undefined {
  const kind = task ? 'tasks' : 'messages';
  if (!run.allows(kind)) return `sync of ${kind} is off.`;
  if (!task || !run.progress.privateTasks.includes(task.id)) return undefined;
  return `task ${task.id} began while sync was off. Start a new task.`;
}

async function bodyOf(run: Run, event: BoardEvent, step: Step | undefined, names: Set<string>) {
  const diff = step?.type === 'ask' && step.diff ? event.attachments?.at(-1) : undefined;
  const { listed, files, reasons } = await filesOf(run, event.attachments ?? [], diff);
  const words = step?.type === 'check' ? checkText(step.exitCode) : event.text;
  const text = withSharedMentions(words, names, run.progress.person);
  const body = {
    text: [clip(text, SYNC_LIMITS.textLength / 2), ...reasons.map((each) => `(${each})`)].join(
      '\n',
    ),
    refs: diff && !run.allows('diffs') ? [] : event.refs.slice(0, LIMITS.refsPerMessage),
    replyTo: answeredBy(run, event),
    files: listed,
  };
  return { body, files, reasons: isRemoteName(event.to) ? reasons : [] };
}

/** What the other checkouts would refuse is not sent. */
function checked(event: object | undefined, withheld: string[]): Outgoing {
  if (!event) return { withheld };
  const { data, error } = SHARED_EVENT.safeParse(event);
  if (data) return { event: data, withheld };
  return { withheld: [`It was not sent: its ${String(error.issues[0]?.path[0])} is not valid.`] };
}

/** The origin that stands for the events of `pair` 0.1, which have only an offset. */
export function unstampedOrigin(person: string): string {
  return `o-${person}`;
}

function stampOf({ id, source, stamp }: BoardEvent, person: string): Stamp {
  return (
    source ?? stamp ?? { origin: unstampedOrigin(person), seq: Number(id.slice(1)) + 1, clock: 1 }
  );
}

function answeredBy({ scope, progress }: Run, { replyTo }: BoardEvent): Stamp | undefined {
  const answered = replyTo && readBoard(scope.repo, (board) => board.find(replyTo));
  return answered ? stampOf(answered, progress.person) : undefined;
}

function taskPartOf(event: BoardEvent, person: string) {
  if (event.kind !== 'task' && event.kind !== 'review') return undefined;
  const told = isObject(event.data?.told) ? event.data.told : {};
  const stored = stepOf(event);
  const id = stored?.task ?? asString(told.id);
  if (id === undefined) return undefined;
  const step = stored && withNames(stored.step, (name) => sharedName(name, person));
  return {
    id,
    step: step?.type === 'check' ? { ...step, command: WITHHELD } : step,
    next: asString(told.next),
    validate: asString(told.validate)?.slice(0, 1000),
  };
}

function withoutWords(id: string, step: Step) {
  const title = step.type === 'add' ? WITHHELD : undefined;
  return { id, step: { ...step, title, validate: undefined, tested: undefined } };
}

function checkText(exitCode: number): string {
  return exitCode === 0 ? 'a check passed' : `a check failed with exit code ${exitCode}`;
}

async function filesOf(run: Run, attachments: Attachment[], diff: Attachment | undefined) {
  const listed: SharedEvent['files'] = [];
  const files = new Map<string, Buffer>();
  const reasons: string[] = [];
  for (const attachment of attachments) {
    const { name, sha256, preview } = attachment;
    const content = await contentToSend(run, attachment, attachment === diff);
    if (typeof content === 'string') reasons.push(`${word(name)} was not sent: ${content}`);
    else {
      listed.push({ name, sha256, hasPreview: preview !== undefined });
      files.set(filePath(sha256), content);
    }
  }
  return { listed, files, reasons };
}

/** The file's bytes, or the reason why they stay. */
async function contentToSend(
  run: Run,
  attachment: Attachment,
  isDiff: boolean,
): Promise<Buffer | string> {
  const kind = isDiff ? 'diffs' : 'attachments';
  if (!run.allows(kind)) return `sync of ${kind} is off.`;
  if (attachment.isIgnored) return 'git ignores it.';
  let bytes: Buffer;
  try {
    bytes = readAttachment(run.scope.repo, attachment);
  } catch (error) {
    return toPairError(error).code === 'not-found' ? 'it was deleted.' : 'it cannot be read.';
  }
  if (bytes.length > LIMITS.attachmentBytes) return 'it is too large.';
  const secret = await findSecret(new TextDecoder().decode(bytes));
  return secret ? `it seems to hold ${secret}.` : bytes;
}
