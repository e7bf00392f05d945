import { isObject } from '../base/json';
import { type Journal, readJournal } from '../journal/journal';
import { CHOICES, type Decision } from '../state/folds/decision';
import type { Folds } from '../state/folds/read';
import { PERSON, personBeside } from '../state/model/participant';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { presenceOf } from '../state/participants/presence';
import type { Obstacle } from './events';
import { Holds } from './holds';
import { PASS_LIFETIME_MS } from './overrule';

/** The attachment that holds all of a refused call, when the board has only its start. */
export const WHOLE_CALL = 'call.txt';

export interface OpenDecision extends Decision {
  choices: readonly string[];
  /** False for a refusal, which waits for nobody. */
  needsYou: boolean;
}

/** What this checkout's person can answer now, oldest first. */
export function openDecisions({ decisions, tasks }: Folds, state: State): OpenDecision[] {
  const escalations = tasks.flatMap(
    ({ id, title, driver = '', escalation, review }): Decision[] => {
      if (!escalation || personBeside(driver) !== PERSON) return [];
      const { event, at, reason } = escalation;
      const text = `${title}: ${reason}`;
      return [
        {
          id: event,
          type: 'escalation',
          agent: driver,
          text,
          isCut: true,
          refs: [],
          raised: at,
          about: { task: id, hasDiff: review?.diff !== undefined },
        },
      ];
    },
  );
  let journal: Journal | undefined;
  const isStale = (decision: Decision) =>
    (decision.type === 'ask' || decision.type === 'refusal') &&
    isMoot(decision, state, () => (journal ??= readJournal(state.repo)));

  return [...decisions, ...escalations]
    .filter((decision) => !isStale(decision))
    .sort((a, b) => a.raised - b.raised)
    .map((each) => ({ ...each, choices: CHOICES[each.type], needsYou: each.type !== 'refusal' }));
}

/** Nobody is left to repeat the call, or it would now get another ruling. */
function isMoot(
  { type, agent, raised, refs, about }: Decision,
  state: State,
  journal: () => Journal,
): boolean {
  const hasQuit = participantNamed(state, agent)?.gone !== undefined;
  if (hasQuit || state.now - raised > PASS_LIFETIME_MS) return true;
  if (!Array.isArray(about.obstacles)) return false;

  const holds = new Holds(state, new Set([agent]));
  const stands = ({ holder, hold, act = 'edit' }: Obstacle) => {
    if (hold === undefined)
      return presenceOf(state, holder ?? '').presence === (type === 'ask' ? 'idle' : 'working');
    return refs.some(
      (path) =>
        holds.onPath(path).some((held) => held.holder === holder && held.hold === hold) ||
        journal()
          .summary(path)
          ?.shares.some(
            ({ author, time }) => author === holder && holds.onLines(author, time, act) === hold,
          ),
    );
  };
  return !about.obstacles.filter(isObject).some(stands);
}
