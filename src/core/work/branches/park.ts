import { PairError } from '../../base/errors';
import { mention } from '../../base/format';
import { groupBy } from '../../base/lists';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { readCommits } from '../../git/commit';
import { refuseUnmerged } from '../../git/staging';
import { type Branch, branchOf } from '../../journal/branches';
import { fileHistories } from '../../journal/histories';
import { contentAt } from '../../ownership/renames';
import type { Mark, MarkTest } from '../../ownership/sheet';
import { split } from '../../ownership/split';
import { type Caller, PERSON } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { namesInSessionOf, namesOfSession, requireName } from '../../state/participants/identify';
import { presenceOf } from '../../state/participants/presence';
import { announce } from '../announce';
import { checkHolds } from '../holds';
import { stopError } from '../obstacles';
import { filesOf, partOf, pathsOf, remainderOf } from '../parts';
import { committedTo, stateWithCaller } from '../selection';
import { indexWithout } from '../shared-index';
import { dependenciesIn } from '../widen';
import { applyPlan } from './apply';
import { bringBack } from './bring-in';
import type { Conflict } from './conflicts';
import { Draft } from './draft';
import { followGit } from './follow-git';
import { PARKED, type Plan, withPlanToApply } from './plan';
import { tell, tellOfFiles } from './tell';

// The uncommitted changes of a parked branch are a chain of commits. The first has its files without
// them, and each further one adds those of one turn. Plain git can read them there.

const HEADLINE = 'Nothing was parked';

export interface ParkRequest {
  branch?: string;
  /** Parks in spite of a dependency by name. */
  anyway?: boolean;
}

export interface Parked {
  branch: string;
  trunk: string;
  /** Those whose commits went there, and now go to HEAD. */
  members: string[];
  written: string[];
  hasUncommitted: boolean;
}

/** Takes a branch's changes out of the working tree, with the uncommitted ones of those who are on it. */
export async function parkBranch(
  scope: Scope,
  caller: Caller,
  request: ParkRequest,
): Promise<Parked> {
  const state = await stateWithCaller(scope, caller);
  const actor = requireName(state, caller);
  await followGit(scope);
  const done = await withPlanToApply(scope, HEADLINE, (plan) => park(plan, state, caller, request));
  const { branch, written, members } = done;
  const text = `parked ${mention(branch)}`;
  await announce(
    scope,
    caller,
    { kind: 'branch', text, refs: written, data: { branch } },
    [],
    (draft) => {
      const lead = `${mention(actor)} ${text}`;
      tellOfFiles(draft, { actor, lead, paths: written });
      for (const member of members.filter((name) => name !== actor && name !== PERSON)) {
        tell(
          draft,
          member,
          `${lead}, so your changes have left the working tree. To go on with them: pair switch ${shellWord(branch)}`,
        );
      }
    },
  );
  return done;
}

async function park(
  plan: Plan,
  state: State,
  caller: Caller,
  request: ParkRequest,
): Promise<Parked> {
  const { scope } = plan;
  const branch = branchToPark(plan, state, caller, request.branch);
  await plan.record();
  refuseUnmerged(plan.index, HEADLINE);
  const { tree } = plan;
  const { name, members } = branch;
  const authors = members.flatMap((member) => [...namesInSessionOf(state, member)]);
  const isUncommitted: MarkTest = (mark) =>
    mark.branch === undefined && authors.includes(mark.author ?? '');
  const isParked: MarkTest = (mark) => committedTo([name])(mark) || isUncommitted(mark);
  const summaries = tree.journal.summaries().filter(({ turns }) => turns.some(isParked));
  const parts = fileHistories(tree.journal, summaries, { joinsAll: true }).map((file) =>
    partOf(file, isParked, 'undo'),
  );
  const dependencies = await dependenciesIn(tree.journal, parts, request.anyway);
  if (dependencies.length > 0) {
    const selection = { authors: [], paths: [''] };
    throw stopError(state, { headline: `${HEADLINE}.`, selection, act: 'undo' }, dependencies);
  }
  await checkHolds(
    scope,
    { caller, authors: [branch.author, ...authors], command: 'park' },
    filesOf(parts),
  );

  await tree.open(parts.flatMap(pathsOf));
  branch.parked = await storeUncommitted(plan, name, isUncommitted);
  branch.members = [];
  for (const part of parts) {
    const file = await tree.fileAt(pathsOf(part)[0] as string);
    tree.set(file, await tree.form.historyForGit({ ...part, history: remainderOf(part) }));
  }
  const index = await indexWithout(tree.journal, parts);
  const actor = requireName(state, caller);
  const written = await applyPlan(plan, { actor, cause: 'undo', reason: 'pair park', index });
  return {
    branch: name,
    trunk: plan.trunk,
    members,
    written,
    hasUncommitted: branch.parked.length > 0,
  };
}

function branchToPark(plan: Plan, state: State, caller: Caller, name: string | undefined): Branch {
  const own = namesOfSession(state, caller);
  const branch = name === undefined ? branchOf(state.repo, own, plan.branches) : plan.branch(name);
  const refusal = (cause: string) => new PairError('refused', `${HEADLINE}: ${cause}`);
  if (!branch || branch.name === plan.trunk) {
    throw refusal(
      name === undefined
        ? 'you are on no branch. To park your uncommitted changes, first run: pair switch <new branch>'
        : `pair branches does not list ${mention(name)}.`,
    );
  }
  const shown = mention(branch.name);
  if (branch.parked) throw refusal(`${shown} is parked already.`);
  const child = plan.childrenOf(branch).find(({ parked, isMerged }) => !parked && !isMerged);
  if (child)
    throw refusal(
      `${mention(child.name)} is stacked on ${shown}. First run: pair park ${shellWord(child.name)}`,
    );
  const isThere = (member: string) =>
    member === PERSON || presenceOf(state, member).presence !== 'gone';
  const other = branch.members.find((member) => !own.has(member) && isThere(member));
  if (other === undefined || caller.isPerson) return branch;
  throw refusal(
    `${mention(other)} is at work on ${shown}. To ask: pair say '<question>' --kind question --to=${shellWord(other)}`,
  );
}

/** Gives a mark for each commit of the chain but the first. */
async function storeUncommitted(
  plan: Plan,
  name: string,
  isUncommitted: MarkTest,
): Promise<Mark[]> {
  const files = await plan.tree.open(plan.tree.pathsWith(isUncommitted));
  const keyOf = ({ author, turn, evidence }: Mark) => `${author} ${turn} ${evidence}`;
  const all = files.flatMap(({ history }) =>
    history.revisions.map(({ mark }) => mark).filter(isUncommitted),
  );
  const marks = [...groupBy(all, keyOf).values()]
    .map((group) => group.at(-1) as Mark)
    .sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0));
  if (marks.length === 0) return [];

  const stored: Mark[] = [];
  let commit = plan.head;
  for (let count = 0; count <= marks.length; count++) {
    const later = marks.slice(count).map(keyOf);
    const isIn = (mark: Mark) => !isUncommitted(mark) || !later.includes(keyOf(mark));
    const draft = new Draft(plan.contents, plan.head);
    let isExact = true;
    for (const { paths, history } of files) {
      const { content, obstacle } = split(history, isIn);
      isExact &&= !obstacle;
      for (const path of paths) draft.changes.set(path, contentAt(content, path));
    }
    // A turn that does not come apart from a later one goes with that.
    if (!isExact && count > 0) continue;
    const message = `${count === 0 ? 'Before the uncommitted' : 'Uncommitted'} changes of ${name}\n`;
    commit = await plan.commit(
      { tree: await draft.tree(), parents: [commit], message },
      { maySign: false },
    );
    if (count > 0) stored.push(marks[count - 1] as Mark);
  }
  plan.moveRef(PARKED + name, commit);
  return stored;
}

/** Ends the parking of a branch whose commits are in the working tree again. */
export async function unpark(plan: Plan, branch: Branch): Promise<Conflict[]> {
  const { name, parked = [] } = branch;
  const last = plan.parkedTip(name);
  const chain =
    last && parked.length > 0
      ? await readCommits(plan.scope.repo, [`--max-count=${parked.length}`, last, '--'])
      : [];
  const conflicts: Conflict[] = [];
  for (const [
    at,
    {
      id,
      parents: [parent = id],
    },
  ] of chain.entries()) {
    const mark = Object.assign(parked[at] as Mark, { time: plan.scope.now() });
    conflicts.push(
      ...(await bringBack(plan, branch, await plan.contents.deltas(parent, id), mark)),
    );
  }
  if (chain.length > 0) plan.moveRef(PARKED + name, undefined);
  branch.parked = undefined;
  return conflicts;
}
