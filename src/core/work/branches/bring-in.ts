import { type Branch, namesInStack, stackOf } from '../../journal/branches';
import { contentAfter } from '../../ownership/changes';
import { type Content, isSameContent, type Mark, type MarkTest } from '../../ownership/sheet';
import { committedTo } from '../selection';
import type { Conflict } from './conflicts';
import { applied, type Delta, NO_FILE } from './contents';
import { Draft } from './draft';
import type { Plan } from './plan';
import { type ChangeClash, inTwo, madeOn, type OpenFile } from './working-tree';

// Brings work into the working tree that only git has: the commits of a branch that was taken up or
// parked, what a reviewer pushed, or what a hook changed. It goes under everyone else's changes.

/** Makes HEAD plus the changes that pass `isBelow` come to `wanted`, by one more change. */
function layUnder(
  { tree }: Plan,
  file: OpenFile,
  { isBelow, mark }: { isBelow: MarkTest; mark: Mark },
  wanted: (present: Content) => Content,
): ChangeClash[] {
  const { below, above } = inTwo(file.history, isBelow);
  const content = wanted(above.base);
  if (isSameContent(content, above.base)) return [];
  const { revisions, clashes } = madeOn(above, content);
  tree.set(file, {
    base: below.base,
    revisions: [...below.revisions, { mark, content }, ...revisions],
  });
  return clashes;
}

function markOf({ scope }: Plan, { name, author, members, tip }: Branch): Mark {
  return {
    author: members[0] ?? author,
    evidence: 'observed',
    time: scope.now(),
    branch: name,
    commit: tip,
  };
}

/** Makes the working tree hold just what the branch does. Those below it must be in already. */
export async function bringIn(plan: Plan, branch: Branch): Promise<Conflict[]> {
  const { tree, contents, branches } = plan;
  const draft = new Draft(contents, tree.head);
  for (const { base, tip } of stackOf(branches, branch.name).reverse()) {
    draft.clashes.length = 0;
    await draft.apply(await contents.deltas(base, tip), base);
  }
  const mark = markOf(plan, branch);
  const conflicts: Conflict[] = draft.clashes.map((clash) => ({
    ...clash,
    mark,
    other: plan.trunk,
  }));

  const isBelow = committedTo(namesInStack(branches, branch.name));
  const paths = [...draft.changes.keys(), ...tree.pathsWith(committedTo([branch.name]))];
  await tree.open(paths);
  const files = new Set<OpenFile>();
  for (const path of paths) files.add(await tree.fileAt(path));
  for (const file of files) {
    const found = await Promise.all([...file.paths].map((path) => draft.at(path)));
    const [content = NO_FILE, second] = found.filter(({ mode }) => mode);
    const clashes = layUnder(plan, file, { isBelow, mark }, () => content);
    // The branch has a file under both names of one that someone has renamed.
    const renaming = second && file.history.revisions.at(-1)?.mark;
    if (renaming) clashes.push({ path: second.path as string, mark: renaming });
    conflicts.push(...clashes.map((clash) => ({ ...clash, other: branch.name })));
  }
  branch.isOutdated = undefined;
  return conflicts;
}

/** Lets the working files have what a hook changed in a commit, where that meets nobody's changes. */
export async function bringInFromHook(plan: Plan, branch: Branch, deltas: Delta[]): Promise<void> {
  const layer = {
    isBelow: committedTo(namesInStack(plan.branches, branch.name)),
    mark: markOf(plan, branch),
  };
  for (const delta of deltas) {
    const file = await plan.tree.fileAt(delta.from.path ?? (delta.to.path as string));
    const before = { ...file };
    const clashes = layUnder(plan, file, layer, (present) => {
      const { content, conflictLine } = applied(delta, present);
      return conflictLine === undefined ? content : present;
    });
    if (clashes.length > 0) Object.assign(file, before);
  }
}

/** Brings back uncommitted changes that were parked with the branch. */
export async function bringBack(plan: Plan, branch: Branch, deltas: Delta[], mark: Mark) {
  const { tree } = plan;
  const isOnBranch = committedTo(namesInStack(plan.branches, branch.name));
  const isBelow = (each: Mark) => isOnBranch(each) || (branch.parked?.includes(each) ?? false);
  const conflicts: Conflict[] = [];
  for (const delta of deltas) {
    const path = delta.from.path ?? (delta.to.path as string);
    const file = await tree.fileAt(path);
    const { base, revisions } = file.history;
    const onTop = applied(delta, contentAfter(file.history));
    if (onTop.conflictLine === undefined) {
      tree.set(file, { base, revisions: [...revisions, { mark, content: onTop.content }] });
      continue;
    }
    const clashes = layUnder(plan, file, { isBelow, mark }, (present) => {
      const { content, conflictLine: line } = applied(delta, present);
      if (line !== undefined) conflicts.push({ path, line, mark, other: plan.trunk });
      return content;
    });
    conflicts.push(...clashes.map((clash) => ({ ...clash, other: branch.name })));
  }
  return conflicts;
}
