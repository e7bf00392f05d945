import { clip } from '../../base/format';
import { asString, isObject, type JsonObject } from '../../base/json';
import { LIMITS } from '../../base/limits';
import type { BoardEvent, EventDraft } from '../board/event';
import { isRemoteName, PERSON } from '../model/participant';

/** The answers to each type of decision, the likeliest first. */
export const CHOICES = {
  blocker: ['continue', 'stop', 'dismiss'],
  question: ['yes', 'no', 'dismiss'],
  escalation: ['continue', 'approve', 'stop'],
  /** The guard would have asked, but the host could not. */
  ask: ['allow', 'deny'],
  /** The guard refused. Nothing waits for the person, who may overrule it all the same. */
  refusal: ['allow', 'dismiss'],
  loop: ['resume'],
  /** Pair proposes to tidy memory. */
  memory: ['apply', 'skip'],
  /** An agent proposes a rule, or a change to an entry of the person's. */
  rule: ['accept', 'reject'],
  /** Two checkouts changed one thing at once, and both versions were kept. */
  conflict: ['dismiss'],
} as const;

export type DecisionType = keyof typeof CHOICES;

export interface Decision {
  /** The id of the event that raised it. */
  id: string;
  type: DecisionType;
  /** Who waits for the answer. */
  agent: string;
  text: string;
  /** That may be only its start, so the event must be read. */
  isCut?: boolean;
  refs: string[];
  raised: number;
  /** What an answer acts on: the guard's `call`, the `task`, a memory proposal. */
  about: JsonObject;
}

const TEXT_LENGTH = 2000;

export function decisionEvent(
  decision: Pick<Decision, 'type' | 'agent' | 'text'> & Partial<Pick<Decision, 'refs' | 'about'>>,
): EventDraft {
  const { type, agent, text, refs, about } = decision;
  const kind = type === 'refusal' ? 'refusal' : 'decision';
  return { agent, kind, text, refs, to: PERSON, data: { decision: type, about } };
}

/** The decisions that are open after this event. Those of another checkout are its person's. */
export function foldDecisions(open: Decision[], event: BoardEvent): Decision[] {
  const remaining = open.filter((decision) => !closes(event, decision));
  const type = typeRaisedBy(event);
  if (!type) return remaining;
  const about = event.data?.about;
  const decision: Decision = {
    id: event.id,
    type,
    agent: event.agent,
    text: clip(event.text, TEXT_LENGTH),
    isCut: event.text.length > TEXT_LENGTH || event.attachments !== undefined || undefined,
    refs: event.refs.slice(0, LIMITS.refsPerMessage),
    raised: Date.parse(event.ts) || 0,
    about: isObject(about) ? about : {},
  };
  return [...remaining, decision];
}

function closes(event: BoardEvent, decision: Decision): boolean {
  if (event.agent === PERSON) return event.replyTo === decision.id || decision.type === 'loop';
  const isWithdrawal = event.kind === 'done' && event.agent === decision.agent;
  return isWithdrawal && event.replyTo === decision.id;
}

function typeRaisedBy(event: BoardEvent): DecisionType | undefined {
  if (event.agent === PERSON) return undefined;
  const isRemote = isRemoteName(event.agent);
  const declared = asString(event.data?.decision) ?? '';
  // An escalation is a state of its task, and is not folded here.
  if (Object.hasOwn(CHOICES, declared) && declared !== 'escalation' && !isRemote) {
    return declared as DecisionType;
  }
  if (event.kind === 'question' && event.to === PERSON) return 'question';
  const isForThePerson = event.to === PERSON || (event.to === undefined && !isRemote);
  return event.kind === 'blocker' && isForThePerson ? 'blocker' : undefined;
}
