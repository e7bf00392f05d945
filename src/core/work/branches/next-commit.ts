import { PairError } from '../../base/errors';
import { mention, someOf } from '../../base/format';
import { SUBMODULE_MODE } from '../../base/modes';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { readCommits } from '../../git/commit';
import { isAncestor } from '../../git/refs';
import { wordsInCommit } from '../../git/revisions';
import type { Branch } from '../../journal/branches';
import type { Journal } from '../../journal/journal';
import { editsBetween } from '../../ownership/hunks';
import { hasNames, namesIn, stemOf } from '../../ownership/names';
import type { FileImage } from '../../store/user-files';
import type { Part } from '../parts';
import { NOT_COMMITTED } from '../plan-commit';
import { type Delta, formOf } from './contents';
import { type Clash, Draft } from './draft';
import { type Plan, withPlan } from './plan';

// A commit to a branch is its tip plus the selected changes. Those were made on HEAD, which may be
// ahead of the branch. The branch then moves up just as far as they need.

const MOST_LOCAL_COMMITS = 20;
/** The search for names gives up on more files than these. */
const MOST_FILES = 500;
const MOST_NAMES = 200;

interface Wanted {
  journal: Journal;
  parts: Part[];
  /** The branch, then those that it must be stacked on. */
  onto: readonly string[];
  anyway?: boolean;
}

export interface NextCommit {
  branch: Branch;
  /** The commit that the branch has to lie on, and the branch that this is of. */
  base: string;
  parent?: string;
  draft: Draft;
}

export async function planNextCommit(plan: Plan, wanted: Wanted): Promise<NextCommit> {
  const [name, parent] = wanted.onto;
  const branch = plan.branch(name) as Branch;
  const { form } = plan.tree;
  const deltas: Delta[] = [];
  for (const part of wanted.parts) {
    const from = await form.forGit(part, part.start ?? part.history.base);
    deltas.push({ from, to: await form.forGit(part, part.content) });
  }

  const newest = plan.branch(parent)?.tip ?? plan.head;
  let fitting: NextCommit | undefined;
  let clashes: Clash[] = [];
  for await (const base of basesFor(plan, branch, parent)) {
    const draft = await (await Draft.of(plan.contents, branch, base)).apply(deltas, plan.head);
    ({ clashes } = draft);
    if (clashes.length > 0) continue;
    const next = { branch, base, parent, draft };
    if (wanted.anyway || !(await lacksNames(plan, deltas, { base, newest, draft }))) return next;
    fitting ??= next;
  }
  if (fitting) return fitting;
  const places = someOf(clashes.map(({ path, line = 1 }) => `${path}:${line}`));
  const below = plan.branch(parent);
  if (below && !(await isAncestor(plan.scope.repo, plan.head, below.tip))) {
    throw new PairError(
      'refused',
      `${NOT_COMMITTED}: these changes need both ${mention(below.name)} and, in ${places}, commits of ${mention(plan.trunk)} that it lacks. Commit the other files now. The rest can follow once those commits are pushed, and the author of ${mention(below.name)} has run: pair pull`,
    );
  }
  throw new PairError(
    'refused',
    `${NOT_COMMITTED}: these changes do not fit on ${mention(branch.name)} in ${places}, where it differs from the working tree. To bring the two together: pair pull, then pair switch ${shellWord(branch.name)}`,
  );
}

/** The commits that the branch could lie on, with the least move first. */
async function* basesFor(plan: Plan, branch: Branch, parentName: string | undefined) {
  const parent = plan.branch(parentName);
  if (branch.parent === parentName) yield branch.base;
  if (parent && (branch.parent !== parentName || branch.base !== parent.tip)) yield parent.tip;
  if (parent || branch.trunk !== plan.trunk) return;
  const range = ['--first-parent', `${branch.base}..${plan.head}`, '--'];
  const newer = (await readCommits(plan.scope.repo, range)).map(({ id }) => id);
  const published = newer.indexOf(await plan.startingPoint());
  const useful = newer.slice(Math.max(0, published));
  yield* new Set([...useful.slice(0, MOST_LOCAL_COMMITS), ...useful.slice(-1)]);
}

/** Whether the changes use a name that only the commits after `base` define. */
async function lacksNames(
  { contents, scope }: Plan,
  deltas: Delta[],
  { base, newest, draft }: { base: string; newest: string; draft: Draft },
): Promise<boolean> {
  if (base === newest || (await contents.differences(base, newest)).length > MOST_FILES)
    return false;
  const own = deltas.flatMap(namesAddedBy);
  const isOwn = (name: string) => own.some(({ defined }) => defined.has(name));
  const used = new Set(own.flatMap((names) => [...names.used]));
  const defined = (await contents.deltas(base, newest))
    .flatMap(namesAddedBy)
    .flatMap((names) => [...names.defined]);
  const wanted = [...new Set(defined)]
    .filter((name) => used.has(name) && !isOwn(name))
    .slice(0, MOST_NAMES);
  const known = await wordsInCommit(scope.repo, draft.commit, wanted);
  return wanted.some((name) => !known.has(name));
}

function namesAddedBy({ from, to }: Delta) {
  const { isWhole, syntax } = formOf([from, to]);
  if (isWhole || !hasNames(syntax) || to.path === undefined) return [];
  const names = namesIn(
    editsBetween(from.lines, to.lines).flatMap(({ lines }) => lines),
    syntax,
  );
  if (!from.mode) names.defined.add(stemOf(to.path));
  return [names];
}

/** What the branch would hold after the commit: a commit of git's, and the files that differ from it. */
export function branchImages(scope: Scope, wanted: Wanted) {
  return withPlan(scope, 'Nothing was checked', async (plan) => {
    plan.use(wanted.journal);
    const { draft } = await planNextCommit(plan, wanted);
    const images = new Map<string, FileImage | undefined>();
    for (const [path, content] of draft.changes) {
      const { mode } = content;
      const isFiltered = wanted.journal.entry(path)?.basis.form === 'filtered';
      if (mode === SUBMODULE_MODE) continue;
      const bytes = mode && (await plan.tree.form.bytesOf(content, isFiltered, Infinity));
      images.set(path, mode && bytes ? { mode, bytes } : undefined);
    }
    return { commit: draft.commit, images };
  });
}
