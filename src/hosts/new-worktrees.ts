import { SECOND } from '../core/base/format';
import type { Repo } from '../core/base/repo';
import { isCheckedOut, otherWorktrees } from '../core/git/folders';

const POLL_MS = 2 * SECOND;

/**
 * For a process that stays. A new worktree lacks the untracked files that wire most hosts, so it
 * gets them as soon as git has checked it out. What fails here shows in `pair doctor`.
 */
export function wireWorktreesAsTheyCome(repo: Repo): { close(): void } {
  const seen = new Set<string>();
  const look = async () => {
    const ready = otherWorktrees(repo)
      .filter(isCheckedOut)
      .map(({ root }) => root);
    const hasNew = ready.some((root) => !seen.has(root));
    seen.clear();
    for (const root of ready) seen.add(root);
    if (hasNew) await (await import('./setup/setup')).wireNewWorktrees(repo);
  };
  const timer = setInterval(() => void look().catch(() => {}), POLL_MS).unref();
  return { close: () => clearInterval(timer) };
}
