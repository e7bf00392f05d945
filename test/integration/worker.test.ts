import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { WorkerClient } from '../../src/live/worker/client';
import { scratchRepo } from '../support/fixtures';
import { guardedRepo, HookedAgent } from '../support/guarded';
import { PROJECT } from '../support/scratch.mjs';

function startWorker(root, openedFolders = [root]) {
  const heard = { work: undefined, crashes: 0 };
  const client = new WorkerClient(join(PROJECT, 'dist', 'worker.js'), {
    openedFolders: () => openedFolders,
    onWork: (_root, work) => Object.assign(heard, { work }),
    onWarning() {},
    onCrash: () => heard.crashes++,
  });
  onTestFinished(() => client.dispose());
  const call = (name, ...args) => client.call(findRepo(root), name, ...args);
  const authors = expect.poll(() =>
    heard.work?.authors.map(({ author, files }) => [author, files]),
  );
  return { call, heard, authors };
}

async function recordedRepo(files) {
  const scratch = guardedRepo(files);
  const agent = new HookedAgent(scratch, 'a');
  await agent.prompt();
  const worker = startWorker(scratch.root);
  await worker.call('startRecorder');
  return { scratch, agent, ...worker };
}

test('a program without hooks is recorded, and its overwrite can be restored', async () => {
  const { scratch, agent, call, authors } = await recordedRepo({ 'a.txt': 'old\n' });
  await agent.write('a.txt', 'precious\n');
  scratch.write({ 'a.txt': 'clobbered\n', 'new/b.txt': 'b\n' });
  await authors.toEqual([[undefined, 2]]);
  await expect.poll(() => scratch.read('.pair/board.jsonl')).toContain('"forPerson":true');
  const [{ version }] = await call('versionsBeforeLoss', ['a.txt'], Date.now());
  expect(String(await call('bytesOfSide', 'a.txt', { version }))).toBe('precious\n');
});

test.each([
  ['a line above', 'x\n1\nA\nB\nC\n5\n', 'human 1+1, claude 3+3'],
  ['a line inside', '1\nA\nx\nB\nC\n5\n', 'claude 2+1, human 3+1, claude 4+2'],
  ['a changed line', '1\nA\nB\nx\n5\n', 'claude 2+2, human 4+1'],
  ['a removal', 'B\nC\n5\n', 'human 1+0, claude 1+2'],
  ['only other line endings', '1\r\nA\r\nB\r\nC\r\n5\r\n', 'claude 2+3'],
])('runs follow an unsaved buffer with %s', async (_name, text, expected) => {
  const { agent, call } = await recordedRepo({ 'a.txt': '1\n5\n' });
  await agent.write('a.txt', '1\nA\nB\nC\n5\n');
  const runs = await call('lineRunsIn', 'a.txt', { bytes: Buffer.from(text), isTyped: true });
  expect(runs.map(({ author, line, added }) => `${author} ${line}+${added}`).join(', ')).toBe(
    expected,
  );
});

test("a save is the person's only while the file still holds it", async () => {
  const { scratch, call, authors } = await recordedRepo({ 'a.txt': 'old\n' });
  scratch.write({ 'new.txt': '' });
  await call('beforeSave', 'new.txt');
  await call('reportWindow', 'window', ['a.txt', 'new.txt']);
  scratch.write({ 'a.txt': 'by a program\n', 'new.txt': 'typed\n' });
  for (const path of ['new.txt', 'a.txt']) {
    await call('afterSave', {
      path,
      bytes: Buffer.from('typed\n'),
      byPerson: { author: 'human', evidence: 'observed' },
      foreignLines: [],
    });
  }
  await authors.toEqual([
    ['human', 1],
    [undefined, 1],
  ]);
});

test.each(['human', 'a'])(
  'a save by %s is theirs also when the watcher finds it first',
  async (author) => {
    const { scratch, call, authors } = await recordedRepo({ 'a.txt': 'old\n' });
    await call('beforeSave', 'a.txt', {
      bytes: Buffer.from('typed\n'),
      by: { author, evidence: 'observed' },
    });
    scratch.write({ 'a.txt': 'typed\n' });
    await authors.toEqual([[author, 1]]);
  },
);

test('a worker that dies is replaced, and none brings back a deleted .pair', async () => {
  const { scratch, call, heard } = await recordedRepo({ 'a.txt': 'old\n' });
  await call('reportWindow', 'window', []);
  process.kill(JSON.parse(scratch.read('.pair/windows.json')).windows[0].process.pid, 'SIGKILL');
  await expect.poll(() => heard.crashes).toBe(1);
  rmSync(scratch.path('.pair'), { recursive: true });
  await call('reportWindow', 'window', ['a.txt']);
  await call('closeWindow', 'window');
  expect(existsSync(scratch.path('.pair'))).toBe(false);
});

test.skipIf(process.platform === 'win32')(
  'a nested repository gets no command run until the person opens it',
  async () => {
    const scratch = scratchRepo();
    const marker = join(scratch.base, 'marker');
    const made = (...args) => scratch.git('-C', 'made', ...args);
    scratch.write({ 'made/a.txt': 'old\n', 'made/.gitattributes': '*.txt filter=own\n' });
    made('init', '-q');
    made('add', '.');
    made('commit', '-qm', 'first');
    const commit = made('rev-parse', 'HEAD').trim();
    scratch.json(['say', 'Pair is in use here', '--agent', 'a', '--repo', 'made']);
    made('config', 'core.fsmonitor', `touch ${marker} #`);
    made('config', 'filter.own.smudge', `touch ${marker}; cat`);
    scratch.write({ 'made/a.txt': 'new\n' });

    const opened = [scratch.root];
    const { call, authors } = startWorker(scratch.path('made'), opened);
    await call('startRecorder');
    await authors.toEqual([[undefined, 1]]);
    expect((await call('gitStatus')).changes).toHaveLength(1);
    expect(String(await call('committedBytes', commit, 'a.txt'))).toBe('old\n');
    expect(existsSync(marker)).toBe(false);

    opened.push(scratch.path('made'));
    await call('gitStatus');
    expect(existsSync(marker)).toBe(true);
  },
);

test('a claim that is renamed into another one ends, and its holder is told', async () => {
  const { scratch, call } = await recordedRepo({ 'a.txt': 'a\n', 'lib/b.txt': 'b\n' });
  scratch.json(['claim', 'a.txt', '--agent', 'one']);
  scratch.json(['claim', 'lib', '--agent', 'two']);
  await call('followRename', 'a.txt', 'lib/a.txt');
  expect(scratch.json(['status']).claims).toMatchObject([{ agent: 'two', paths: ['lib'] }]);
  expect(scratch.read('.pair/board.jsonl')).toContain('has ended, since two holds that');
});

test('what is stored is not deleted while work is parked', async () => {
  const { scratch, agent, call } = await recordedRepo({ 'a.txt': 'a\n' });
  scratch.json(['switch', 'topic', '--agent', 'a']);
  await agent.write('a.txt', 'precious\n');
  scratch.json(['park', 'topic', '--agent', 'a']);
  await expect(call('removeSetup', { deletesStored: true })).rejects.toThrow('parked on topic');
  scratch.json(['switch', 'topic', '--agent', 'a']);
  expect(scratch.read('a.txt')).toBe('precious\n');
});
