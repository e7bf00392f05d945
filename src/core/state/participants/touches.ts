import { MINUTE } from '../../base/format';
import { addTo } from '../../base/lists';
import type { FileSummary } from '../../journal/records';
import { type Participant, PERSON } from '../model/participant';
import type { Draft, State } from '../model/state';
import { BELIEVED_RUNNING_MS, endOf, presenceOf } from './presence';

export const TOUCH_LIFETIME_MS = 30 * MINUTE;
const MOST_PUBLISHED = 2000;

/** A hold that comes from having written a file. It follows from the journal, and is not stored. */
export interface Touch {
  path: string;
  agent: string;
  /** When the agent last wrote the file. */
  time: number;
}

/** A participant's writes from this time on are touches. Undefined when none is. */
export function touchesSince(state: State, participant: Participant): number | undefined {
  const { name, activity, lastHook } = participant;
  if (name === PERSON || presenceOf(state, name).presence === 'gone') return undefined;
  const cutOff = state.now - TOUCH_LIFETIME_MS;
  if (lastHook === undefined) return cutOff;
  const turn = activity?.turns.find(
    (each) => (endOf(participant, each, state.now) ?? state.now) > cutOff,
  );
  return turn?.start;
}

/** Every touch: the recorded writes, and the files that a call in flight is about to write. */
export function touchesIn(state: State, summaries: readonly FileSummary[]): Touch[] {
  const begun = state.participants.flatMap(({ name: agent, activity }) =>
    (activity?.calls ?? [])
      .filter(({ started }) => state.now - started < BELIEVED_RUNNING_MS)
      .flatMap(({ paths, started: time }) => paths.map((path) => ({ path, agent, time }))),
  );
  return [...recordedTouches(state, summaries), ...begun];
}

function recordedTouches(state: State, summaries: readonly FileSummary[]): Touch[] {
  const since = new Map(state.participants.map((each) => [each.name, touchesSince(state, each)]));
  return summaries
    .filter(({ isGenerated }) => !isGenerated)
    .flatMap(({ path, shares }) =>
      shares.flatMap(({ author, time }) => {
        const start = author === undefined ? undefined : since.get(author);
        return author !== undefined && start !== undefined && time >= start
          ? [{ path, agent: author, time }]
          : [];
      }),
    );
}

/** Lists the touches in claims.json, where `pair` 0.1 takes them for claims and backs off. */
export function publishTouches(draft: Draft, summaries: readonly FileSummary[]): void {
  const pathsByAgent = new Map<string, string[]>();
  for (const { agent, path } of recordedTouches(draft, summaries)) addTo(pathsByAgent, agent, path);
  // `pair` 0.1 applies a claim's time to live to these, so they are backdated to lapse with the
  // touch.
  const backdating = Math.max(0, draft.config.claimTtlMs - TOUCH_LIFETIME_MS);
  const ts = new Date(Math.max(0, draft.now - backdating)).toISOString();
  draft.publishedTouches = [...pathsByAgent].map(([agent, paths]) => {
    return {
      agent,
      paths: paths.slice(-MOST_PUBLISHED),
      note: 'uncommitted edits',
      ts,
      touch: true,
    };
  });

  const authors = new Set(summaries.flatMap(({ turns }) => turns.map(({ author }) => author)));
  for (const participant of draft.participants) {
    if (authors.has(participant.name)) participant.keepsName = true;
  }
}

export function isPublished(state: State, agent: string, path: string): boolean {
  return state.publishedTouches.some(
    (entry) => entry.agent === agent && Array.isArray(entry.paths) && entry.paths.includes(path),
  );
}
