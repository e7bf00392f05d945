import { chmodSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { whileCommitting } from '../../src/core/journal/committing';
import * as recording from '../../src/core/recording/record';
import { recordChanges } from '../../src/core/recording/record';
import { commitWork } from '../../src/core/work/branches/commit';
import { personContext } from '../../src/operations/context';
import { perform } from '../../src/operations/perform';
import { scopeOf, scratchRepo } from '../support/fixtures';
import { HookedAgent, letMinutesPass, SOURCE, twoAgents } from '../support/guarded';
import { journalRepo, sharedFile } from '../support/journal';

// The races and faults that a soak meets by chance, each brought about on purpose.

const replacing = (scratch, oldText, newText) => ({
  type: 'edit',
  edits: [
    {
      kind: 'replace',
      path: scratch.path('src/a.js'),
      replacements: [{ oldText, newText, everywhere: false }],
    },
  ],
});
const authorsIn = (scratch, path) => scratch.json(['who', path]).lines.map(({ author }) => author);

describe('once .pair is deleted', () => {
  test('an author keeps its name and its touches, and a newcomer gets neither', async () => {
    const { scratch, a } = await twoAgents();
    rmSync(scratch.path('.pair'), { recursive: true });
    const newcomer = new HookedAgent(scratch, 'c');
    await newcomer.prompt();
    expect((await newcomer.shell('git checkout .')).reason).toContain('work of claude (idle');

    await a.edit('src/a.js', 'return 2', 'return 200');
    await newcomer.edit('src/a.js', 'function one', 'function uno');
    expect(authorsIn(scratch, 'src/a.js')).toEqual(['claude-2', 'claude', 'claude']);
  });

  test("a name stays its lines' even when nothing tells whose it was", async () => {
    const { scratch } = await twoAgents();
    rmSync(scratch.path('.pair'), { recursive: true });
    rmSync(scratch.path('.git/pair/journal-2/authors.json'));
    await new HookedAgent(scratch, 'c').edit('src/a.js', 'return 2', 'return 200');
    expect(authorsIn(scratch, 'src/a.js')).toEqual(['claude', 'claude-2']);
  });
});

test("an edit that waited is judged on the peer's latest lines", async () => {
  const { scratch, a, b } = await twoAgents();
  const { finish } = await a.begin(replacing(scratch, 'function one', 'function uno'));
  const { begun } = await whileCommitting(scopeOf(scratch), 'someone', async () => {
    const begun = b.begin(replacing(scratch, 'return 2', 'return 200'));
    await new Promise((resolve) => setTimeout(resolve, 50));
    scratch.write({ 'src/a.js': scratch.read('src/a.js').replace('function one', 'function uno') });
    await finish();
    return { begun };
  });
  expect((await begun).ruling).toBeUndefined();
});

test('an edit is not refused for lines that a slow peer wrote while it was being judged', async () => {
  const { scratch, a, b } = await twoAgents();
  letMinutesPass(-0.1);
  await a.begin(replacing(scratch, 'function one', 'function uno'));
  vi.useRealTimers();
  // The guard records just before it judges, and that is the moment at which the peer writes.
  const spy = vi.spyOn(recording, 'recordAndTell').mockImplementationOnce((...args) => {
    scratch.write({ 'src/a.js': scratch.read('src/a.js').replace('function one', 'function uno') });
    spy.mockRestore();
    return recording.recordAndTell(...args);
  });
  expect((await b.begin(replacing(scratch, 'return 2', 'return 200'))).ruling).toBeUndefined();
  expect(scratch.read('src/a.js')).toContain('uno');
});

test("two edits that land between two recordings are not both one agent's", async () => {
  const { scratch, a, b } = await twoAgents();
  const first = await a.begin(replacing(scratch, 'function one', 'function uno'));
  letMinutesPass(0.1);
  await b.begin(replacing(scratch, 'return 2', 'return 200'));
  scratch.write({ 'src/a.js': scratch.read('src/a.js').replace('one', 'uno').replace('2', '200') });
  await first.finish();
  expect(authorsIn(scratch, 'src/a.js').at(-1)).toBeUndefined();
});

test('a file that a call is about to write cannot be claimed', async () => {
  const { scratch, b } = await twoAgents();
  await b.begin({ type: 'shell', command: 'echo x >> src/b.js' });
  expect(scratch.pair(['claim', 'src/b.js', '--agent=gamma']).stderr).toContain(
    'claude-2 is working',
  );
});

test('what is written after the clock was set back is protected', async () => {
  const { a, b } = await twoAgents();
  letMinutesPass(-60);
  await a.write('src/b.js', SOURCE);
  expect((await b.shell('git checkout src/b.js')).verdict).toBe('refuse');
});

test.skipIf(process.platform === 'win32')(
  'a commit that is killed as HEAD moves leaves no revert staged',
  async () => {
    const repo = await sharedFile();
    const hook = '.git/hooks/reference-transaction';
    repo.write({ [hook]: '#!/bin/sh\n[ $1 != committed ] || kill -9 $(cat .git/victim)\n' });
    chmodSync(repo.path(hook), 0o755);
    const { child, done } = repo.start(['commit', '-m', 'alpha', '--agent=alpha']);
    repo.write({ '.git/victim': String(child.pid) });
    expect((await done).status).toBeNull();
    expect(repo.git('log', '-1', '--format=%s')).toBe('alpha\n');
    expect(repo.git('diff', '--cached')).toBe('');
  },
);

test("a file that changes holders during a recording keeps each one's lines apart", async () => {
  const repo = journalRepo();
  const append = (line) => repo.write({ 'a.txt': repo.read('a.txt') + line });
  repo.json(['claim', 'a.txt', '--agent=alpha']);
  await recordChanges(repo.scope);
  append('first\n');
  // The recording has listed the snapshots by the time that it first waits.
  const recording = recordChanges(repo.scope, { paths: ['a.txt'] });
  append('alpha\n');
  repo.json(['release', '--agent=alpha']);
  repo.json(['claim', 'a.txt', '--agent=beta']);
  append('beta\n');
  await recording;
  expect(repo.shares()).toEqual({ 'a.txt': 'alpha +2 -0, beta +1 -0' });
});

test("an undo waits for a peer's edit of the same file, and keeps it", async () => {
  const { scratch, a, b } = await twoAgents();
  const { finish } = await b.begin(replacing(scratch, 'return 2', 'return 200'));
  const read = scratch.read('src/a.js');
  // With the clock stopped, the peer's call stays fresh however slow the machine is.
  const stopped = Date.now();
  const context = { ...personContext(scopeOf(scratch).repo, () => {}), now: () => stopped };
  const undoing = perform('undo', {}, { ...context, caller: a.common.caller });
  await new Promise((resolve) => setTimeout(resolve, 200));
  scratch.write({ 'src/a.js': read.replace('return 2', 'return 200') });
  await finish();
  await undoing;
  expect(scratch.read('src/a.js')).toBe(SOURCE.replace('return 2', 'return 200'));
});

test('a claim that was killed after telling the board explains no later change', () => {
  const repo = scratchRepo();
  repo.json(['say', 'hello', '--agent=alpha']);
  const faults = fileURLToPath(new URL('../support/faults.cjs', import.meta.url));
  const env = { NODE_OPTIONS: `-r ${JSON.stringify(faults)}`, KILL_AT_RENAME: '1' };
  repo.pair(['claim', 'src/b.ts', '--agent=alpha'], { env });
  expect(repo.read('.pair/board.jsonl')).toContain('src/b.ts');
  repo.write({ 'src/b.ts': 'by someone else\n' });
  expect(authorsIn(repo, 'src/b.ts')).toEqual([undefined]);
});

test("a session whose first call is a commit does not take a newcomer's lines", async () => {
  const { scratch } = await twoAgents();
  const scope = { ...scopeOf(scratch), now: Date.now };
  const caller = { session: { host: 'codex', id: 'first' } };
  const { committing } = await whileCommitting(scope, 'someone', async () => {
    const request = { message: 'x', paths: [''] };
    const committing = commitWork(scope, caller, request).catch((error) => error.message);
    const asSecond = { env: { CODEX_SESSION_ID: 'second' } };
    await new Promise((resolve) => setTimeout(resolve, 50));
    scratch.json(['claim', 'src/b.js'], asSecond);
    scratch.write({ 'src/b.js': 'second\n' });
    return { committing };
  });
  expect(await committing).toContain('Nothing to commit');
});
