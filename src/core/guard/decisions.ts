import { CHOICES, type Decision } from '../state/folds/decision';
import type { Folds } from '../state/folds/read';
import { PERSON, personBeside } from '../state/model/participant';
import { PASS_LIFETIME_MS } from './overrule';

export interface OpenDecision extends Decision {
  choices: readonly string[];
  /** False for a refusal, which waits for nobody. */
  needsYou: boolean;
}

/** What this checkout's person can answer now, oldest first. */
export function openDecisions({ decisions, tasks }: Folds, now: number): OpenDecision[] {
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
  const isStale = ({ type, raised }: Decision) =>
    (type === 'ask' || type === 'refusal') && now - raised > PASS_LIFETIME_MS;

  return [...decisions, ...escalations]
    .filter((decision) => !isStale(decision))
    .sort((a, b) => a.raised - b.raised)
    .map((each) => ({ ...each, choices: CHOICES[each.type], needsYou: each.type !== 'refusal' }));
}
