import { mkdirSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { LiveRepo } from '../../src/live/live-repo';
import { watchWorkingTree } from '../../src/live/working-tree';
import { scratchRepo } from '../support/fixtures';

function liveRepo(scratch) {
  const live = new LiveRepo(findRepo(scratch.root), () => {});
  onTestFinished(() => live.dispose());
  return live;
}

test('a claim expires with no call from anyone, and the board says so', async () => {
  const repo = scratchRepo();
  repo.json(['claim', 'src', '--agent', 'claude']);
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const live = liveRepo(repo);
  await vi.advanceTimersByTimeAsync(1000);
  expect(live.held.covering('src/a.ts')).toHaveLength(1);

  await vi.advanceTimersByTimeAsync(2 * 60 * 60 * 1000);
  await expect.poll(() => live.held.covering('src/a.ts')).toEqual([]);
  expect(repo.read('.pair/board.jsonl')).toContain('claim expired');
});

test('state that cannot be read is a problem until it is mended', async () => {
  const repo = scratchRepo();
  repo.write({ '.pair': 'a file' });
  const live = liveRepo(repo);
  await expect.poll(() => live.problems).toEqual([expect.stringContaining('not a folder')]);
  rmSync(repo.path('.pair'));
  repo.json(['claim', 'src', '--agent', 'claude']);
  await expect.poll(() => [live.problems, live.roster.claims.length]).toEqual([[], 1]);
});

test('the working tree is watched in folders that were empty or absent', async () => {
  const repo = scratchRepo();
  mkdirSync(repo.path('empty'));
  // Without the slow poll, only a watch can report.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const onChange = vi.fn();
  const watcher = watchWorkingTree(findRepo(repo.root), onChange);
  onTestFinished(() => {
    watcher.close();
    vi.useRealTimers();
  });
  await expect.poll(() => onChange).toHaveBeenCalled();

  for (const path of ['empty/a.ts', 'src/a.ts', 'absent/inner/b.ts']) {
    onChange.mockClear();
    repo.write({ [path]: 'changed\n' });
    await expect.poll(() => onChange).toHaveBeenCalled();
  }
});

test.runIf(process.platform === 'linux')('a folder that is gone gives up its watch', async () => {
  const repo = scratchRepo();
  const watches = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap');
  const onChange = vi.fn();
  const watcher = watchWorkingTree(findRepo(repo.root), onChange);
  onTestFinished(() => watcher.close());
  await expect.poll(() => onChange).toHaveBeenCalled();
  const before = watches().length;

  for (let index = 0; index < 50; index++) repo.write({ [`old/${index}/a.ts`]: '' });
  await expect.poll(() => watches().length).toBeGreaterThan(before + 25);
  rmSync(repo.path('old'), { recursive: true });
  repo.write({ 'new/a.ts': '' });
  await expect.poll(() => watches().length).toBeLessThan(before + 25);
});
