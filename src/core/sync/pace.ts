import { HOUR, MINUTE, SECOND } from '../base/format';
import { settingNamed } from '../git/config';
import type { Route } from '../git/transfer';
import type { Progress } from './progress';

// GitHub advises at most 6 pushes a minute and 15 reads a second for a repository, whoever makes
// them. Every checkout sees the others' pushes when it fetches, so all can keep to one budget
// without agreeing on anything. Times are those of this machine.

const PUSHES_PER_MINUTE = 6;
/** So many may follow each other at once, as a question and its answer do. */
const BURST = 3;
/** About as long as it takes one checkout to see the push of another. */
const TURN_MS = 2 * SECOND;
const FETCHES_PER_SECOND = 10;
const REMEMBERED_MS = 5 * MINUTE;
/** A checkout in which anyone is present pushes twice in this time. */
const PRESENT_MS = HOUR;

type Push = NonNullable<Progress['pushes']>[number];

type Team = Pick<Progress, 'person' | 'pushes'>;

/** The git setting `pair.pushesPerMinute` is for a remote that takes more. */
export function pushBudget({ settings }: Route): number {
  const chosen = Number(settingNamed(settings, 'pair.pushesperminute'));
  return chosen > BURST ? chosen : PUSHES_PER_MINUTE;
}

/** Keeps the recent pushes, and each checkout's last. */
export function notePush(team: Team, push: Push, now: number): void {
  const others = (team.pushes ?? []).filter(
    ({ person, at }) => at <= now && (person !== push.person || at !== push.at),
  );
  const all = [...others, push].sort((a, b) => a.at - b.at);
  const lastOf = new Map(all.map((each) => [each.person, each]));
  team.pushes = all.filter(
    (each) => now - each.at < REMEMBERED_MS || lastOf.get(each.person) === each,
  );
}

/** When this checkout may next push. */
export function nextTurn(team: Team, now: number, budget = PUSHES_PER_MINUTE): number {
  const gap = MINUTE / (budget - BURST + 1);
  const pushes = (team.pushes ?? []).filter(({ at }) => at <= now);
  const last = pushes.at(-1)?.at ?? 0;
  // Pushes that came too close together are made up for afterwards.
  const paidOff = pushes.reduce((until, { at }) => Math.max(until, at) + gap, 0);
  const free = Math.min(Math.max(paidOff - (BURST - 1) * gap, last), last + REMEMBERED_MS);

  // Those who wait go one after the other, the longest silent first, or all would take one turn.
  const lastOf = new Map(pushes.map(({ person, at }) => [person, at]));
  const own = lastOf.get(team.person) ?? 0;
  const ahead = [...lastOf].filter(
    ([person, at]) => now - at < PRESENT_MS && (at < own || (at === own && person < team.person)),
  );
  // The first of them may learn of the last push only at its next poll.
  const turn = Math.min(TURN_MS, gap);
  return ahead.length === 0 ? free : Math.max(free, last + turn) + ahead.length * turn;
}

/** The least time between two fetches of one checkout. */
export function fetchGap(checkouts: number): number {
  return Math.max(SECOND, (checkouts * SECOND) / FETCHES_PER_SECOND);
}
