import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repo, Scope } from '../base/repo';
import { PAIR_FOLDER } from './folders';

/** Network and WSL mounts deliver no events, so the files are also compared this often. */
const SLOW_POLL_MS = 5000;

export interface Watcher {
  close(): void;
}

/**
 * Calls `onChange` when one of the named files may have changed. It watches their folder, since a
 * watch on a file goes deaf after a rename, and the parent, since the folder may come and go.
 */
export function watchFiles(
  folder: string,
  names: readonly string[],
  onChange: () => void,
): Watcher {
  let inner: FSWatcher | undefined;
  let lastPolled = fingerprint(folder, names);

  const arm = () => {
    inner?.close();
    inner = watchFolder(folder, names, onChange);
  };
  const rearmAndReport = () => {
    arm();
    onChange();
  };
  const outer = watchFolder(dirname(folder), [basename(folder)], rearmAndReport);
  arm();

  const poll = setInterval(() => {
    const current = fingerprint(folder, names);
    if (current === lastPolled) return;
    lastPolled = current;
    rearmAndReport();
  }, SLOW_POLL_MS);

  return {
    close() {
      clearInterval(poll);
      outer?.close();
      inner?.close();
    },
  };
}

export function watchPairFiles(
  repo: Repo,
  names: readonly string[],
  onChange: () => void,
): Watcher {
  return watchFiles(join(repo.root, PAIR_FOLDER), names, onChange);
}

function watchFolder(
  folder: string,
  names: readonly string[],
  onChange: () => void,
): FSWatcher | undefined {
  try {
    const watcher = watch(folder, (_event, name) => {
      if (name === null || names.includes(name)) onChange();
    });
    return watcher.on('error', () => watcher.close());
  } catch {
    // The folder is missing, or the system has no watches left. The poll covers both.
    return undefined;
  }
}

function fingerprint(folder: string, names: readonly string[]): string {
  return names
    .map((name) => {
      try {
        const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
        return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : '';
      } catch {
        return 'unreadable';
      }
    })
    .join();
}

interface WaitOptions {
  /** The files of `.pair/` whose change is worth another attempt. */
  files: readonly string[];
  timeoutMs: number;
  /** Also try this often, for a condition that time alone can bring about. */
  retryMs?: number;
}

/** Runs `attempt` now and after each change, until it has a result. Undefined on timeout. */
export async function waitFor<Result>(
  scope: Scope,
  options: WaitOptions,
  attempt: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  let mayHaveChanged = true;
  let timedOut = false;
  let wake = () => {};
  const notice = () => {
    mayHaveChanged = true;
    wake();
  };

  const watcher = watchPairFiles(scope.repo, options.files, notice);
  const retry = options.retryMs ? setInterval(notice, options.retryMs) : undefined;
  const timeout = setTimeout(() => {
    timedOut = true;
    notice();
  }, options.timeoutMs);
  scope.signal?.addEventListener('abort', notice);

  try {
    for (;;) {
      if (!mayHaveChanged) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      scope.signal?.throwIfAborted();
      mayHaveChanged = false;
      const result = await attempt();
      if (result !== undefined || timedOut) return result;
    }
  } finally {
    watcher.close();
    clearInterval(retry);
    clearTimeout(timeout);
    scope.signal?.removeEventListener('abort', notice);
  }
}
