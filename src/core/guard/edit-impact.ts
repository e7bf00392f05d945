import { readWorkingFile } from '../journal/working-file';
import { isInternal, realPath } from '../repo/paths';
import type { Change, Impact, Target } from '../shell/effects';
import { isStatePath, isWithin, targetAt } from '../shell/places';
import { userDataFolder } from '../store/user-data';
import type { FileEdit } from './events';
import { contentAfter } from './foresee';

const PROGRAM = 'this edit';

/** An edit tool's call, in the terms in which shell commands are described. */
export function impactOfEdits(edits: readonly FileEdit[]): Impact {
  const impact: Impact = { effects: [], headChanges: [], stateChanges: [], unknowns: [] };
  const locate = (path: string): Target | undefined => {
    const location = realPath(path);
    const target = targetAt(location, false);
    const isState =
      isStatePath(target?.path ?? '') || isWithin(location, realPath(userDataFolder()));
    if (isState) impact.stateChanges.push({ path, repo: target?.repo, program: PROGRAM });
    return target && !isState && !isInternal(target.path) ? target : undefined;
  };
  const add = (target: Target | undefined, change: Change) =>
    target && impact.effects.push({ ...target, ...change, isFolder: false, program: PROGRAM });

  for (const edit of edits) {
    const target = locate(edit.path);
    if (edit.kind === 'delete') {
      add(target, { action: 'discard' });
      continue;
    }
    const content = contentAfter(edit, target && readWorkingFile(target.repo, target.path).bytes);
    if (edit.kind === 'patch' && edit.moveTo !== undefined) {
      const to = locate(edit.moveTo);
      add(target, { action: 'edit', content });
      add(target, { action: 'move', to });
      add(to, { action: 'overwrite', content });
    } else {
      add(target, { action: edit.kind === 'write' ? 'overwrite' : 'edit', content });
    }
  }
  return impact;
}
