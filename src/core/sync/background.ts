import { setTimeout as sleep } from 'node:timers/promises';
import type { Repo } from '../base/repo';
import { silentScope } from '../base/repo';
import { SYNC_STATUS_FILE } from '../state/model/files';
import { readConsent } from '../store/consent';
import { type Watcher, watchPairFiles } from '../store/watch';

const RESTART_MS = 30_000;

/**
 * Keeps a checkout in sync until it is closed. Every editor and MCP server starts one, and one of
 * them at a time does the work. While sync is off it only watches for it to be turned on.
 */
export function syncInBackground(repo: Repo): Watcher {
  const closing = new AbortController();
  const { signal } = closing;
  let isRunning = false;
  let mayBeOn = false;

  const check = async () => {
    mayBeOn = true;
    if (isRunning) return;
    isRunning = true;
    while (mayBeOn && !signal.aborted) {
      mayBeOn = false;
      try {
        if (!readConsent(repo).sync) continue;
        const { Syncer } = await import('./syncer');
        await new Syncer({ ...silentScope(repo), signal }).run();
      } catch {
        // An exchange keeps its failure in the status. This is a disk on which it could not.
        mayBeOn = true;
        await sleep(RESTART_MS, undefined, { signal }).catch(() => {});
      }
    }
    isRunning = false;
  };

  const watcher = watchPairFiles(repo, [SYNC_STATUS_FILE], () => void check());
  void check();
  return {
    close() {
      watcher.close();
      closing.abort();
    },
  };
}
