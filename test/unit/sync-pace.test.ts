import { expect, test } from 'vitest';
import { fetchGap, nextTurn, notePush } from '../../src/core/sync/pace';

const STEP_MS = 250;
const MINUTE = 60_000;

const LAG_MS = 1500;

/**
 * Half an hour of checkouts that poll as fast as they may, of which `talkers` always have something
 * to send. Each fetches before it pushes, as the syncer does. A push shows after `LAG_MS`.
 */
function play(size, talkers) {
  const checkouts = Array.from({ length: size }, (_, at) => {
    // Each has joined, with a push, some minutes ago.
    return { person: `p${at}`, hasNews: at < talkers, seen: 0, turn: 0, fetched: -Infinity };
  });
  const pushes = checkouts.map(({ person }, at) => ({ person, at: at * MINUTE }));
  const fetches = [];
  const start = (size + 5) * MINUTE;
  for (let now = start; now < start + 30 * MINUTE; now += STEP_MS) {
    for (const [at, checkout] of checkouts.entries()) {
      const { person, hasNews, turn, fetched } = checkout;
      const isTurnNear = hasNews && turn > now && turn - now < fetchGap(size);
      if (now < start + at * 3000 || isTurnNear || now - fetched < fetchGap(size)) continue;
      fetches.push({ at: now });
      checkout.fetched = now;
      for (; pushes[checkout.seen]?.at <= now - LAG_MS; checkout.seen++) {
        notePush(checkout, pushes[checkout.seen], now);
      }
      if (hasNews && nextTurn(checkout, now) <= now) {
        pushes.push({ person, at: now });
        notePush(checkout, { person, at: now }, now);
      }
      checkout.turn = nextTurn(checkout, now);
    }
  }
  return { pushes: pushes.slice(size), fetches };
}

/** The most that fall into any one span of time. */
function most(events, spanMs) {
  let first = 0;
  return events.reduce((soFar, { at }, last) => {
    while (at - events[first].at >= spanMs) first++;
    return Math.max(soFar, last - first + 1);
  }, 0);
}

test.each([
  [1, 1],
  [2, 2],
  [20, 7],
  [20, 2],
  [20, 20],
])("%i checkouts, %i of them never silent, stay within GitHub's advice", (size, talkers) => {
  const { pushes, fetches } = play(size, talkers);
  expect(most(pushes, MINUTE)).toBeLessThanOrEqual(6);
  expect(most(fetches, 2000) / 2).toBeLessThanOrEqual(15);
  expect(pushes.length).toBeGreaterThan(45);
  expect(new Set(pushes.map(({ person }) => person)).size).toBe(talkers);
});

test('an answer follows its question at once', () => {
  const team = { person: 'two' };
  notePush(team, { person: 'one', at: MINUTE }, MINUTE);
  expect(nextTurn(team, MINUTE)).toBe(MINUTE);
});
