import { setTimeout as sleep } from 'node:timers/promises';
import { window } from 'vscode';
import { SECOND } from '../core/base/format';
import { setContext } from './context-keys';
import type { Pair } from './pair';
import { NO_WORK, type Repository } from './repository';

const RESTART_DELAY_MS = 3 * SECOND;

/** Has the worker record each repository, for as long as Pair is in use there. */
export function recording(pair: Pair): void {
  const { repositories } = pair;
  const recorded = new Set<Repository>();

  function update(): void {
    const wanted = repositories.all.filter(({ isInUse }) => isInUse);
    const ended = [...recorded].filter((each) => !wanted.includes(each));
    const begun = wanted.filter((each) => !recorded.has(each));
    for (const repository of ended) {
      recorded.delete(repository);
      repository.setWork(NO_WORK);
      pair.inBackground(() => repository.inWorker('stopRecorder'));
    }
    for (const repository of begun) {
      recorded.add(repository);
      pair.inBackground(() => repository.inWorker('startRecorder'));
    }
    setContext('pair.isInUse', recorded.size > 0);
  }

  let wasFocused = true;
  pair.own(
    repositories.onDidChangeList(update),
    repositories.onDidChange(({ topic }) => topic === 'state' && update()),
    repositories.onDidLoseWorker(async () => {
      pair.log.error('The worker process stopped, and is started again.');
      await sleep(RESTART_DELAY_MS);
      recorded.clear();
      update();
    }),
    // Catches up with what no watch reported, as on a network mount.
    window.onDidChangeWindowState(({ focused }) => {
      const isBack = focused && !wasFocused;
      wasFocused = focused;
      for (const each of isBack ? recorded : [])
        pair.inBackground(() => each.inWorker('recordAll'));
    }),
  );
}
