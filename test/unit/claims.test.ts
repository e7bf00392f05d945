import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/core/base/format';
import { readPage } from '../../src/core/state/board/queries';
import { observeState, readState } from '../../src/core/state/update';
import { releaseClaims, takeClaim } from '../../src/core/team/claims';
import { scopeOf, scratchRepo } from '../support/fixtures';

const claim = (scope, name, paths) => takeClaim(scope, { name }, { paths, note: '', waitMs: 0 });
const holdings = (scope) =>
  readState(scope)
    .claims.flatMap(({ agent, paths }) => paths.map((path) => `${agent} ${path}`))
    .sort();

const isWithin = (path, folder) => folder === '' || `${path}/`.startsWith(`${folder}/`);

/** Each step acts on Pair and on `owners`, a model that maps each held path to its holder. */
async function claimStep(scope, owners, agent, paths) {
  const isFree = [...owners].every(
    ([held, owner]) =>
      owner === agent || !paths.some((path) => isWithin(path, held) || isWithin(held, path)),
  );
  expect((await claim(scope, agent, paths)).status).toBe(isFree ? 'granted' : 'refused');
  if (isFree) for (const path of paths) owners.set(path, agent);
}

async function releaseStep(scope, owners, agent, paths) {
  const named = paths.length > 0 ? paths : [''];
  const isReleased = ([held, owner]) =>
    owner === agent && named.some((path) => isWithin(held, path));
  const wouldStayHeld = (path) => {
    const covering = [...owners].filter(([held]) => isWithin(path, held));
    return covering.length > 0 && !covering.some(isReleased);
  };
  const releasing = releaseClaims(scope, { name: agent }, named);
  if (named.some(wouldStayHeld)) {
    return expect(releasing).rejects.toMatchObject({ code: 'refused' });
  }
  await releasing;
  for (const [held] of [...owners].filter(isReleased)) owners.delete(held);
}

test('claims follow a simple model, and the board alone is enough to rebuild them', async () => {
  const scratch = scratchRepo();
  const step = fc.record({
    agent: fc.constantFrom('a', 'b', 'c'),
    act: fc.constantFrom(claimStep, releaseStep),
    paths: fc.uniqueArray(fc.constantFrom('x', 'x/1', 'x/2', 'x/1/i', 'xy', 'z'), { maxLength: 2 }),
  });

  const property = fc.asyncProperty(fc.array(step, { maxLength: 20 }), async (steps) => {
    rmSync(scratch.path('.pair'), { recursive: true, force: true });
    const scope = scopeOf(scratch);
    const owners = new Map();
    for (const { agent, act, paths } of steps) await act(scope, owners, agent, paths);

    const expected = [...owners].map(([path, agent]) => `${agent} ${path}`).sort();
    expect(holdings(scope)).toEqual(expected);
    scratch.write({ '.pair/claims.json': '{"claims": [{"ag' });
    expect(holdings(scope)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

describe('time to live', () => {
  test('a claim expires, with one event on the board', async () => {
    const scope = scopeOf(scratchRepo());
    await claim(scope, 'a', ['src']);
    scope.time += 2 * HOUR - 1;
    expect((await claim(scope, 'b', ['src'])).status).toBe('refused');

    scope.time += 1;
    await observeState(scope);
    await observeState(scope);
    const expiries = readPage(scope, { limit: 20 }).events.filter(({ kind }) => kind === 'release');
    expect(expiries).toMatchObject([{ refs: ['src'], data: { reason: 'expired', holder: 'a' } }]);
    expect((await claim(scope, 'b', ['src'])).status).toBe('granted');
  });

  test("the holder's activity renews it, even a read, and nobody else's does", async () => {
    const scope = scopeOf(scratchRepo());
    await claim(scope, 'a', ['one']);
    await claim(scope, 'b', ['two']);
    scope.time += 1.5 * HOUR;
    await observeState(scope, { name: 'a' });
    scope.time += 1.5 * HOUR;
    expect(holdings(scope)).toEqual(['a one']);
  });

  test('a claim dated far in the future still expires', async () => {
    const scope = scopeOf(scratchRepo());
    scope.time += 1000 * HOUR;
    await claim(scope, 'a', ['one']);
    scope.time -= 1000 * HOUR;
    await claim(scope, 'b', ['one']);
    scope.time += 2 * HOUR;
    expect(holdings(scope)).toEqual([]);
  });
});
