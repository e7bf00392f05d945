import type { EventDraft, Source } from '../board/event';
import { stepOf, withNames } from '../tasks/step';
import { SHARED_EVENT, SHARED_NAME, type SharedEvent } from './batch';
import { localName, withLocalMentions } from './names';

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
