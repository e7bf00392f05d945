import { expect, test } from 'vitest';
import { HOUR } from '../../src/core/base/format';
import { ownProcess } from '../../src/core/base/processes';
import { join } from '../../src/core/state/participants/join';
import { presenceOf } from '../../src/core/state/participants/presence';
import { readState, updateState } from '../../src/core/state/update';
import { closeWindow, reportWindow } from '../../src/core/state/windows';
import { scopeOf, scratchRepo } from '../support/fixtures';

const IN_OLD_CONTAINER = { pid: 7, namespace: 'a container since rebuilt' };

function setUp() {
  const scope = scopeOf(scratchRepo());
  const nameFor = (id, process) =>
    updateState(scope, (draft) => join(draft, { session: { host: 'claude', id, process } }).name);
  return { scope, nameFor };
}

test('a conversation that is resumed in a rebuilt container keeps its name', async () => {
  const { nameFor } = setUp();
  await nameFor('one', IN_OLD_CONTAINER);
  expect(await nameFor('one', ownProcess())).toBe('claude');
});

test('only a session that cannot be seen is gone after a silent day', async () => {
  const { scope, nameFor } = setUp();
  const names = [await nameFor('one', IN_OLD_CONTAINER), await nameFor('two', ownProcess())];
  const presences = () => names.map((name) => presenceOf(readState(scope), name).presence);
  scope.time += 23 * HOUR;
  expect(presences()).toEqual(['idle', 'idle']);
  scope.time += 2 * HOUR;
  expect(presences()).toEqual(['gone', 'idle']);
});

test('a new window clears away those of other containers that hold nothing', async () => {
  const { scope } = setUp();
  await updateState(scope, (draft) => {
    const window = { process: IN_OLD_CONTAINER, unsaved: ['src/a.ts'] };
    draft.windows = [
      { ...window, id: 'left over', unsavedUntil: 0 },
      { ...window, id: 'typing', unsavedUntil: draft.now + HOUR },
    ];
  });
  await reportWindow(scope, 'new', []);
  await closeWindow(scope, 'new');
  expect(readState(scope).windows.map(({ id }) => id)).toEqual(['typing']);
});
