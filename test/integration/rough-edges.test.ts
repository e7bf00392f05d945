import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitWork } from '../../src/core/work/commit';
import { scratchRepo } from '../support/fixtures';
import { twoAgents } from '../support/guarded';
import { journalRepo, sharedFile } from '../support/journal';

test('each further -m is a paragraph of the commit message', async () => {
  const repo = await sharedFile();
  repo.json(['commit', '--agent=alpha', '-m', 'Subject', '-m', 'Body']);
  expect(repo.git('log', '-1', '--format=%B')).toBe('Subject\n\nBody\n\n');
});

test('a subject that no command line could hold is committed whole', async () => {
  const repo = await sharedFile();
  const message = 'long '.repeat(100_000).trim();
  await commitWork(repo.scope, { name: 'alpha' }, { message, paths: [''] });
  expect(repo.git('log', '-1', '--format=%B').trim()).toBe(message);
});

test('help takes the two words of an action', () => {
  expect(scratchRepo().pair(['help', 'task', 'add']).stdout).toMatch(/^Usage: pair task add /);
});

test('a secret in the command line of a check stays off the board', () => {
  const scratch = scratchRepo();
  const token = `ghp_${'q7Zk2Lm9Xw4R'.repeat(3)}`;
  const env = { PAIR_AGENT: 'alpha', TMPDIR: scratch.base };
  scratch.json(['task', 'add', 'Fix it', '--driver', 'alpha'], { env });
  scratch.json(['check', '--', `git -c a.token=${token} status`], { env });
  const board = scratch.read('.pair/board.jsonl');
  expect(board).toContain('checked: (a command that holds a GitHub token) passed');
  expect(board).not.toContain(token);
});

test.skipIf(process.platform === 'win32')('a git that is too old is named as the cause', () => {
  const scratch = scratchRepo();
  const bin = join(scratch.base, 'bin');
  mkdirSync(bin);
  // Git 2.34 answers so to an option of 2.36.
  const oldGit = [
    '#!/bin/sh',
    'case "$*" in *--batch-command*) echo "error: unknown option" >&2; exit 129;; esac',
    `PATH='${scratch.env.PATH}' exec git "$@"`,
  ];
  writeFileSync(join(bin, 'git'), oldGit.join('\n'), { mode: 0o755 });
  scratch.write({ 'src/a.ts': 'changed\n' });
  const { stderr } = scratch.pair(['who'], { env: { PATH: `${bin}:${scratch.env.PATH}` } });
  expect(stderr).toBe('git failed: unknown option. Pair needs git 2.36 or later.\n');
});

test.each([
  ['status'],
  ['who'],
  ['history'],
  ['diff', '--mine'],
  ['undo'],
  ['commit', '-m', 'work'],
])('an agent hears of its loss, also if pair %s is the first to find it', async (...command) => {
  const { scratch, a } = await twoAgents();
  scratch.write({ 'src/a.js': 'overwritten by an outside program\n' });
  scratch.pair([...command, '--agent=gamma']);
  expect((await a.shell('touch other')).told).toMatch(/overwrote 1 uncommitted line of claude/);
});

test('undo cannot drop the other side of a merge in progress', async () => {
  const repo = journalRepo();
  repo.git('switch', '-qc', 'side');
  repo.commit({ 'a.txt': 'side\n' });
  repo.git('switch', '-q', 'main');
  await repo.shell('alpha', () => repo.git('merge', '--no-commit', '--no-ff', 'side'));
  const { stderr } = repo.pair(['undo', '.', '--agent=alpha']);
  expect(stderr).toContain('Nothing was undone: a merge is in progress.');
  expect(repo.read('a.txt')).toBe('side\n');
});

test.each(['--skip-worktree', '--assume-unchanged'])(
  'a commit leaves a file marked %s out, and hidden',
  async (mark) => {
    const repo = journalRepo();
    repo.git('update-index', mark, 'a.txt');
    await repo.edit('alpha', { 'a.txt': 'local settings\n', 'b.txt': 'work\n' });
    const { stderr } = repo.pair(['commit', '-m', 'work', '--agent=alpha']);
    expect(stderr).toContain('overlook changes there: a.txt');
    expect(repo.git('show', '--name-only', '--format=')).toBe('b.txt\n');
    expect(repo.git('status', '--short')).toBe('');
  },
);

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is named, and no deletion',
  async () => {
    const repo = journalRepo();
    const file = Buffer.from(repo.path('caf\xe9.txt'), 'latin1');
    writeFileSync(file, 'one\n');
    repo.commit({});
    await repo.shell('alpha', () => writeFileSync(file, 'two\n'));
    expect(repo.shares()).toEqual({});
    expect(repo.scope.warnings).toEqual([expect.stringContaining('the name is not UTF-8')]);
  },
);

test('a second restore leaves what was made of the restored lines', async () => {
  const repo = await sharedFile();
  await repo.shell('gamma', () => repo.git('restore', 'a.txt'));
  const restore = () => repo.json(['restore', 'a.txt', '--agent=alpha']).files;
  expect(restore()).toMatchObject([{ isChanged: true }]);
  await repo.replace('alpha', 'a.txt', 'alpha 2', 'alpha 2, improved');
  expect(restore()).toMatchObject([{ isChanged: false }]);
  expect(repo.read('a.txt')).toContain('alpha 2, improved\nbeta 3');
});

test('a driver with a navigator is asked for its plan until it has sent one', () => {
  const scratch = scratchRepo();
  const as = (name, ...args) => scratch.pair([...args, '--agent', name]).stdout;
  const added = as('alpha', 'task', 'add', 'Fix it', '--driver=alpha', '--navigator=beta');
  expect(added).toMatch(/Begin with pair_task take\..*Send your plan/);
  const taken = as('alpha', 'task', 'take');
  expect(taken).toContain('Send your plan');
  expect(taken).not.toContain('Begin with');
  as('alpha', 'review', 'ask', 'Retry', '--kind=plan', '--wait=0');
  as('beta', 'review', 'answer', 'agree');
  expect(as('alpha', 'task', 'show')).toContain('Do the work');
});
