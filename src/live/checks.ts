import type { Repo } from '../core/base/repo';
import { type Watcher, watchPairFiles } from '../core/store/watch';

/** A check changes neither the working tree nor the board, yet its turn shows the result. */
export function watchChecks(repo: Repo, onChange: () => void): Watcher {
  return watchPairFiles(repo, ['checks.jsonl'], onChange);
}
