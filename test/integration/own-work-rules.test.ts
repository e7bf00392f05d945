import { describe, expect, test } from 'vitest';
import { commitWork } from '../../src/core/work/branches/commit';
import { journalRepo, lossesOf, performAsPerson, sharedFile, TEN_LINES } from '../support/journal';
import { WITH_FAULTS } from '../support/scratch.mjs';

describe("a refusal by one of Pair's own commands", () => {
  /** alpha has a line in a file that beta had claimed. */
  async function underClaim() {
    const repo = journalRepo();
    repo.json(['claim', 'a.txt', '--agent=beta']);
    await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
    return repo;
  }

  test.each([[['commit', '-m', 'x']], [['undo']]])('%j can be allowed once', async (args) => {
    const repo = await underClaim();
    const attempt = () => repo.pair([...args, '--agent=alpha']);
    const [, id] = /Only the person can overrule it.*pair decide (\d+) allow/.exec(
      attempt().stderr,
    );
    await performAsPerson(repo, 'decide', { id, choice: 'allow' });
    expect(attempt().status).toBe(0);
    await repo.replace('alpha', 'a.txt', 'line 5', 'alpha 5');
    expect(attempt().status).toBe(1);
  });

  test('asks the person when the holder has been idle', async () => {
    const repo = await underClaim();
    repo.write({ 'a.txt': TEN_LINES });
    const env = { ...WITH_FAULTS, CLOCK_SKEW_MS: String(11 * 60_000) };
    const { stderr } = repo.pair(['restore', 'a.txt', '--agent=alpha'], { env });
    expect(stderr).toContain('The person has been asked');
    expect(repo.json(['decide'], { env }).open).toMatchObject([
      { type: 'ask', needsYou: true, about: { call: 'pair restore a.txt' } },
    ]);
  });
});

test("check --json prints the result alone, and the command's output on standard error", async () => {
  const repo = await sharedFile();
  const args = ['--json', '--agent=alpha', 'check', '--', 'git', '--version'];
  const { stdout, stderr } = repo.pair(args, { env: { TMPDIR: repo.base } });
  expect(JSON.parse(stdout)).toMatchObject({ exitCode: 0 });
  expect(stderr).toContain('git version');
});

describe("a peer's lines that move within a file", () => {
  const block = 'if (alpha) {\n  run();\n}\n';

  test('stay theirs, with their braces, and are no loss', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'a.txt': block + TEN_LINES });
    expect(lossesOf(await repo.edit('beta', { 'a.txt': TEN_LINES + block }))).toEqual([]);
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +3 -0' });
  });

  test('stay theirs through a sort, also where they had replaced a line', async () => {
    const repo = journalRepo({ 'a.txt': 'm\nd\nold\nb\n' });
    await repo.edit('alpha', { 'a.txt': 'z\nm\nd\nc\nb\na\n' });
    expect(lossesOf(await repo.edit('beta', { 'a.txt': 'a\nb\nc\nd\nm\nz\n' }))).toEqual([]);
    repo.json(['commit', '-m', 'x', '--agent=alpha']);
    expect(repo.git('show', 'HEAD:a.txt')).toBe('z\nm\nd\nc\nb\na\n');
  });

  test('are a loss where only some arrive', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'a.txt': block + TEN_LINES });
    const changes = await repo.edit('beta', { 'a.txt': `${TEN_LINES}run();\n` });
    expect(lossesOf(changes)).toMatchObject([{ author: 'alpha', lines: 2 }]);
  });
});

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

test('a second restore leaves what was made of the restored lines', async () => {
  const repo = await sharedFile();
  await repo.shell('gamma', () => repo.git('restore', 'a.txt'));
  const restore = () => repo.json(['restore', 'a.txt', '--agent=alpha']).files;
  expect(restore()).toMatchObject([{ isChanged: true }]);
  await repo.replace('alpha', 'a.txt', 'alpha 2', 'alpha 2, improved');
  expect(restore()).toMatchObject([{ isChanged: false }]);
  expect(repo.read('a.txt')).toContain('alpha 2, improved\nbeta 3');
});

test('a loss that was made good by its version counts as restored', async () => {
  const repo = await sharedFile();
  const [{ number }] = repo.json(['history', 'a.txt']).versions;
  await repo.shell('gamma', () => repo.git('restore', 'a.txt'));
  repo.json(['restore', 'a.txt', `--version=${number}`, '--agent=alpha']);
  await repo.replace('alpha', 'a.txt', 'alpha 2', 'alpha 2, improved');
  expect(repo.json(['restore', 'a.txt', '--agent=alpha']).files).toMatchObject([
    { isChanged: false },
  ]);
  expect(repo.read('a.txt')).toContain('alpha 2, improved\nbeta 3');
});
