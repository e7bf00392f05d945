import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PairError } from '../../src/core/base/errors';
import { JOURNAL_LIMITS } from '../../src/core/journal/records';
import { snapshotClaimed } from '../../src/core/recording/claim-snapshots';
import * as journalFiles from '../../src/core/store/journal-files';
import { scopeOf, scratchRepo } from '../support/fixtures';

const SECRET = 'only for my eyes\n';

function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes(text.trim()));
}

function isOpenToOthers(path, top) {
  if (!(statSync(path).mode & 0o044)) return false;
  return dirname(path) === top || isOpenToOthers(dirname(path), top);
}

test.skipIf(process.platform === 'win32')('no copy is more readable than its source', () => {
  const scratch = scratchRepo();
  const pair = (...args) =>
    scratch.json(['--agent=alpha', ...args], { env: { TMPDIR: scratch.base } });
  pair('claim', 'notes.txt');
  scratch.write({ 'notes.txt': SECRET });
  chmodSync(scratch.path('notes.txt'), 0o600);
  pair('say', 'see this', '--attach', 'notes.txt');
  pair('check', '--', 'true');
  rmSync(scratch.path('notes.txt'));
  pair('restore', 'notes.txt');
  pair('release');

  const copies = filesHolding(scratch.base, SECRET);
  for (const place of ['snapshots', 'attachments', 'objects', 'pair-check', 'repo/notes.txt']) {
    expect(copies.join()).toContain(place);
  }
  expect(copies.filter((path) => isOpenToOthers(path, scratch.base))).toEqual([]);
});

test('a claim copies no ignored file', () => {
  const scratch = scratchRepo({ '.gitignore': '.env\n', 'sub/.env.example': 'x\n' });
  scratch.write({ '.env': SECRET, 'sub/.env': SECRET });
  scratch.json(['claim', '.env', 'sub', '--agent=alpha']);
  expect(filesHolding(scratch.path('.pair'), SECRET)).toEqual([]);
  scratch.json(['release', '--agent=alpha']);
  expect(filesHolding(scratch.path('.pair'), SECRET)).toEqual([]);
});

test.each([false, true])(
  'snapshots of claims alone stay bounded (sandbox: %s)',
  async (isSandbox) => {
    const scratch = scratchRepo();
    const scope = scopeOf(scratch);
    const readOnly = new PairError('storage', 'read-only', { isReadOnly: true });
    const transact = vi.spyOn(journalFiles, 'transactJournal');
    onTestFinished(() => transact.mockRestore());
    if (isSandbox) transact.mockRejectedValue(readOnly);
    const { files } = JOURNAL_LIMITS.snapshots;
    for (let claims = 0; claims < files + 5; claims++) {
      await snapshotClaimed(scope, ['src/a.ts'], 'claim');
    }
    expect(readdirSync(scratch.path('.pair/snapshots'))).toHaveLength(isSandbox ? files : 4);
    expect(existsSync(scratch.path('.git/pair/journal-2/index'))).toBe(!isSandbox);
    expect(scope.warnings).toEqual([]);
  },
);
