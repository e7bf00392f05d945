import type { Repo } from '../core/base/repo';
import { CHECKS_FILE } from '../core/store/folders';
import { type Watcher, watchPairFiles } from '../core/store/watch';

/** A check changes neither the working tree nor the board, yet its turn shows the result. */
export function watchChecks(repo: Repo, onChange: () => void): Watcher {
  return watchPairFiles(repo, [CHECKS_FILE], onChange);
}
