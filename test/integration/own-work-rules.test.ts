import { describe, expect, test } from 'vitest';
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
    const [, id] = /Only the person can allow it.*pair decide (\d+) allow/.exec(attempt().stderr);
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
    repo.json(['undo', '--agent=alpha']);
    expect(repo.read('a.txt').split('\n').sort()).toEqual(['', 'b', 'd', 'm', 'old']);
  });

  test('are a loss where only some arrive', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'a.txt': block + TEN_LINES });
    const changes = await repo.edit('beta', { 'a.txt': `${TEN_LINES}run();\n` });
    expect(lossesOf(changes)).toMatchObject([{ author: 'alpha', lines: 2 }]);
  });
});
