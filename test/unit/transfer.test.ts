import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRelay, unlockRelay } from '../../src/core/git/relay';
import { TransferError } from '../../src/core/git/transfer';
import { scopeOf, scratchRepo } from '../support/fixtures';

test.each([
  "fatal: could not read Username for 'http://127.0.0.1': terminal prompts disabled",
  'fatal: unable to get password from user',
])('older and newer git both tell of a login that they may not ask for: %s', (output) => {
  expect(new TransferError(output).reason).toBe('credentials');
});

test('the lock of a killed git is removed from a reftable too', async () => {
  const scratch = scratchRepo();
  const { repo } = scopeOf(scratch);
  const lock = '.git/pair/sync/.git/reftable/tables.list.lock';
  await createRelay(repo);
  scratch.write({ [lock]: '' });
  unlockRelay(repo);
  expect(existsSync(scratch.path(lock))).toBe(false);
});
