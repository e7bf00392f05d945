import { type Branch, namesInStack, stackOf } from '../../journal/branches';
import { contentAfter } from '../../ownership/changes';
import { type Content, isSameContent, type Mark, type MarkTest } from '../../ownership/sheet';
import { committedTo } from '../selection';
import type { Conflict } from './conflicts';
import { applied, type Delta, isSameButForOrder, NO_FILE } from './contents';
import { Draft } from './draft';
import type { Plan } from './plan';
import { type ChangeClash, inTwo, madeOn, type OpenFile } from './working-tree';

// Brings work into the working tree that only git has: the commits of a branch that was taken up or
// parked, what a reviewer pushed, or what a hook changed. It goes under everyone else's changes.

/** The changes that are to lie under the others, and the mark for one more of them. */
interface Layer {
  isBelow: MarkTest;
  mark: Mark;
}

/**
 * Makes HEAD plus the changes that pass `isBelow` come to `wanted`, by one more change. Undefined when
 * those changes do not come apart from the others, and nothing is done.
 */
function layUnder(
  { tree }: Plan,
  file: OpenFile,
  { isBelow, mark }: Layer,
  wanted: (present: Content) => Content,
): ChangeClash[] | undefined {
  const { below, above, isTangled } = inTwo(file.history, isBelow);
  if (isTangled) return undefined;
  const content = wanted(above.base);
  if (isSameContent(content, above.base)) return [];
  const { revisions, clashes } = madeOn(above, content);
  tree.set(file, {
    base: below.base,
    revisions: [...below.revisions, { mark, content }, ...revisions],
  });
  return clashes;
}

/** Makes the change after everyone else's. False when it conflicts with them, and nothing is done. */
function layOnTop({ tree }: Plan, file: OpenFile, delta: Delta, mark: Mark): boolean {
  const { base, revisions } = file.history;
  const present = contentAfter(file.history);
  const { content, conflictLine } = applied(delta, present);
  if (conflictLine !== undefined) return false;
  if (!isSameContent(content, present))
    tree.set(file, { base, revisions: [...revisions, { mark, content }] });
  return true;
}

/** For a file whose changes do not come apart: the latest that is not a part of what lies below. */
function inTheWay({ history, paths }: OpenFile, isBelow: MarkTest): ChangeClash[] {
  const mark = history.revisions.findLast((each) => !isBelow(each.mark))?.mark;
  return mark ? [{ path: contentAfter(history).path ?? ([...paths][0] as string), mark }] : [];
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
  const under = new Draft(contents, tree.head);
  for (const { base, tip } of stackOf(branches, branch.name).reverse()) {
    for (const [path, content] of draft.changes) under.changes.set(path, content);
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
    const [from = NO_FILE] = await contentsIn(under, file);
    const [to = NO_FILE, second] = await contentsIn(draft, file);
    const clashes = bringInFile(plan, file, { from, to }, { isBelow, mark });
    // The branch has a file under both names of one that someone has renamed.
    const renaming = second && file.history.revisions.at(-1)?.mark;
    if (renaming) clashes.push({ path: second.path as string, mark: renaming });
    conflicts.push(...clashes.map((clash) => ({ ...clash, other: branch.name })));
  }
  branch.isOutdated = undefined;
  return conflicts;
}

async function contentsIn(draft: Draft, { paths }: OpenFile): Promise<Content[]> {
  return (await Promise.all([...paths].map((path) => draft.at(path)))).filter(({ mode }) => mode);
}

/** `delta` is all that the branch does to the file. */
function bringInFile(plan: Plan, file: OpenFile, delta: Delta, layer: Layer): ChangeClash[] {
  const { isBelow, mark } = layer;
  const isIn = file.history.revisions.some((each) => each.mark.branch === mark.branch);
  const isOutdated = plan.branch(mark.branch)?.isOutdated;
  // The working tree may have lines in another order than the branches do, and then keeps its own.
  const clashes = layUnder(plan, file, layer, (present) => {
    if (isIn) return !isOutdated && isSameButForOrder(present, delta.to) ? present : delta.to;
    const { content, conflictLine } = applied(delta, present);
    return conflictLine === undefined && isSameButForOrder(content, delta.to) ? content : delta.to;
  });
  if (clashes) return clashes;
  const isDone = isIn ? !isOutdated : layOnTop(plan, file, delta, mark);
  return isDone ? [] : inTheWay(file, isBelow);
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
    if (clashes?.length) Object.assign(file, before);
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
    if (layOnTop(plan, file, delta, mark)) continue;
    const clashes =
      layUnder(plan, file, { isBelow, mark }, (present) => {
        const { content, conflictLine: line } = applied(delta, present);
        if (line !== undefined) conflicts.push({ path, line, mark, other: plan.trunk });
        return content;
      }) ?? inTheWay(file, isBelow);
    conflicts.push(...clashes.map((clash) => ({ ...clash, other: branch.name })));
  }
  return conflicts;
}
