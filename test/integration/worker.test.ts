import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findRepo } from '../../src/core/repo/find';
import { WorkerClient } from '../../src/live/worker/client';
import { guardedRepo, HookedAgent } from '../support/guarded';
import { PROJECT } from '../support/scratch.mjs';

async function recordedRepo(files) {
  const scratch = guardedRepo(files);
  const agent = new HookedAgent(scratch, 'a');
  await agent.prompt();
  const heard = { work: undefined, crashes: 0 };
  const client = new WorkerClient(join(PROJECT, 'dist', 'worker.js'), {
    onWork: (_root, work) => Object.assign(heard, { work }),
    onWarning() {},
    onCrash: () => heard.crashes++,
  });
  onTestFinished(() => client.dispose());
  const call = (name, ...args) => client.call(findRepo(scratch.root), name, ...args);
  await call('startRecorder');
  const authors = expect.poll(() =>
    heard.work?.authors.map(({ author, files }) => [author, files]),
  );
  return { scratch, agent, call, heard, authors };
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
      isTyped: true,
      foreignLines: [],
    });
  }
  await authors.toEqual([
    ['human', 1],
    [undefined, 1],
  ]);
});

test("a save is the person's also when the watcher finds it first", async () => {
  const { scratch, call, authors } = await recordedRepo({ 'a.txt': 'old\n' });
  await call('beforeSave', 'a.txt', Buffer.from('typed\n'));
  scratch.write({ 'a.txt': 'typed\n' });
  await authors.toEqual([['human', 1]]);
});

test('a worker that dies is replaced, and none brings back a deleted .pair', async () => {
  const { scratch, call, heard } = await recordedRepo({ 'a.txt': 'old\n' });
  await call('reportWindow', 'window', []);
  process.kill(JSON.parse(scratch.read('.pair/windows.json')).windows[0].process.pid, 'SIGKILL');
  await expect.poll(() => heard.crashes).toBe(1);
  rmSync(scratch.path('.pair'), { recursive: true });
  await call('reportWindow', 'window', ['a.txt']);
  expect(existsSync(scratch.path('.pair'))).toBe(false);
});
