import { type FSWatcher, watch } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { parentsOf } from '../core/base/overlap';
import { isInternal } from '../core/base/paths';
import type { Repo } from '../core/base/repo';
import { commonGitFolder, gitFolder } from '../core/git/folders';
import { gitFields } from '../core/git/run';
import { isFolder } from '../core/store/tree';
import type { Watcher } from '../core/store/watch';
import { coalesced } from './coalesced';
import { LIVE_LIMITS } from './limits';

const SETTLE_MS = 100;
/** Covers mounts that deliver no events, and folders that have no watch. */
const SLOW_POLL_MS = 15_000;

/**
 * Calls `onChange` when the working tree, the index or HEAD may have changed, with the repo path
 * where that is known. A recursive watch on Linux would walk every ignored folder too, so there
 * git says which folders matter.
 */
export function watchWorkingTree(
  repo: Repo,
  onChange: (path?: string) => void,
  pollMs = SLOW_POLL_MS,
): Watcher {
  const watchers = new Map<string, FSWatcher>();
  const isRecursive = process.platform !== 'linux';
  const gitFolders = [gitFolder(repo), join(gitFolder(repo), 'logs'), commonGitFolder(repo)];
  const lasting = [repo.root, ...gitFolders];
  let isClosed = false;
  const report = (path?: string) => {
    if (!isClosed) onChange(path);
  };

  const remove = (folder: string) => {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  };
  const add = (folder: string, onEvent: (name: string) => void, recursive = false) => {
    if (isClosed) return;
    remove(folder);
    if (watchers.size >= LIVE_LIMITS.watchedFolders) return;
    try {
      const watcher = watch(folder, { recursive }, (_event, name) => onEvent(name ?? ''));
      watchers.set(folder, watcher);
      watcher.on('error', () => watcher.close());
    } catch {
      // It is gone already, or the system has no watches left. The poll covers both.
    }
  };
  const addFolder = (folder: string) => {
    const onEvent = (name: string) => {
      if (isInternal(name.replaceAll('\\', '/'))) return;
      report(name ? relative(repo.root, join(folder, name)).replaceAll(sep, '/') : undefined);
      if (!isRecursive && name && isFolder(join(folder, name))) void onNewFolder();
    };
    add(folder, onEvent, isRecursive);
  };
  const addListedFolders = async () => {
    const listed = isRecursive ? undefined : await listFolders(repo).catch(() => undefined);
    if (listed) {
      // Those that are gone must not use up the limit, and one that was made anew needs a new watch.
      for (const folder of watchers.keys()) if (!lasting.includes(folder)) remove(folder);
      for (const folder of listed) addFolder(join(repo.root, folder));
    }
    // Something may have changed before its watch began.
    report();
  };
  const onNewFolder = coalesced(addListedFolders, SETTLE_MS);

  for (const folder of gitFolders) {
    add(folder, (name) => /^(HEAD|index|FETCH_HEAD|logs)$/.test(name) && report());
  }
  addFolder(repo.root);
  void onNewFolder();
  const poll = setInterval(report, pollMs);

  return {
    close() {
      isClosed = true;
      clearInterval(poll);
      for (const watcher of watchers.values()) watcher.close();
    },
  };
}

/** The folders that git does not ignore. The second listing adds those that are still empty. */
async function listFolders(repo: Repo): Promise<Set<string>> {
  const list = (...flags: string[]) =>
    gitFields(repo, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]);
  const paths = (await Promise.all([list('--cached'), list('--directory')])).flat();
  return new Set(paths.filter((path) => !isInternal(path)).flatMap(parentsOf));
}
