import { PairError } from '../../base/errors';
import { clip, mention } from '../../base/format';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { remoteNames, remoteOf } from '../../git/config';
import { HEADS, isAncestor, isBranchName } from '../../git/refs';
import { Holds } from '../../guard/holds';
import { commitsToTakeBack } from '../../guard/own-commits';
import { type Branch, stackOf } from '../../journal/branches';
import { type Caller, requirePerson } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { knownName, namesInSessionOf, requireName } from '../../state/participants/identify';
import { announce } from '../announce';
import { checkHolds } from '../holds';
import { stateWithCaller } from '../selection';
import { applyPlan, filesToWrite } from './apply';
import { bringIn } from './bring-in';
import { moveBranch } from './carry';
import { type Conflict, conflictError, keptBy } from './conflicts';
import { unpark } from './park';
import { type Plan, withPlanToApply } from './plan';
import { remoteRef } from './remotes';
import { tellOfBranch, tellOfFiles } from './tell';

const HEADLINE = 'Nothing was changed';

export interface SwitchRequest {
  branch: string;
  /** The participant whose commits are meant, if not the caller. */
  for?: string;
  /** Files in which the branch's lines stay, where they conflict with HEAD's. */
  keep: readonly string[];
}

export interface Switched {
  branch: string;
  member: string;
  kind: 'created' | 'existing' | 'merged' | 'head';
  /** For a new branch that starts below HEAD: the commit that it starts at. */
  startsAt?: string;
  /** How many of HEAD's last commits the caller may then move to it. */
  movable?: number;
  /** The others whose commits go there. */
  others: string[];
  written: string[];
}

/** Sends a participant's commits to a branch from now on, and brings that branch's changes in. */
export async function switchBranch(
  scope: Scope,
  caller: Caller,
  request: SwitchRequest,
): Promise<Switched> {
  const [state, isValid] = await Promise.all([
    stateWithCaller(scope, caller),
    isBranchName(scope.repo, request.branch),
  ]);
  if (!isValid) {
    throw new PairError(
      'usage',
      `${mention(clip(request.branch, 100))} is not a valid name for a branch.`,
    );
  }
  const actor = requireName(state, caller);
  const member = request.for === undefined ? actor : knownName(state, request.for);
  if (member !== actor) requirePerson(caller, "choose someone else's branch");
  const done = await withPlanToApply(scope, HEADLINE, (plan) =>
    carryOutSwitch(plan, { state, caller, member, request }),
  );
  const whose = member === actor ? '' : `${mention(member)} `;
  const text = `switched ${whose}to ${mention(done.branch)}`;
  const refs = done.written;
  await announce(
    scope,
    caller,
    { kind: 'branch', text, refs, data: { branch: done.branch } },
    [],
    (draft) => {
      const lead = `${mention(actor)} brought in ${mention(done.branch)}`;
      tellOfFiles(draft, { actor, lead, paths: refs });
      if (member !== actor) tellOfBranch(draft, member, done.branch);
    },
  );
  return done;
}

interface Job {
  state: State;
  caller: Caller;
  member: string;
  request: SwitchRequest;
}

async function carryOutSwitch(plan: Plan, job: Job): Promise<Switched> {
  const { state, caller, member, request } = job;
  const name = request.branch;
  const names = namesInSessionOf(state, member);
  for (const each of plan.branches.all)
    each.members = each.members.filter((one) => !names.has(one));
  const branch = name === plan.trunk ? undefined : await findOrCreate(plan, name, member);
  const others = [...(branch?.members ?? [])];
  branch?.members.push(member);

  const hasChanges = branch && (branch.base !== branch.tip || branch.parked || branch.parent);
  if (hasChanges || plan.hasLostBranches()) await plan.record();
  if (hasChanges) await bringInStack(plan, branch, job);
  const actor = requireName(state, caller);
  const written = await applyPlan(plan, { actor, cause: 'restore', reason: 'pair switch' });

  const isNew = branch && !hasChanges && !plan.refs.has(HEADS + name);
  const kindOfOld = branch?.isMerged ? 'merged' : 'existing';
  const kind = isNew ? 'created' : branch ? kindOfOld : 'head';
  const startsAt = isNew && branch.base !== plan.head ? branch.base : undefined;
  const mayMove = startsAt && member === actor;
  const movable = mayMove ? (await commitsToTakeBack(new Holds(state, names))).length : undefined;
  return { branch: name, member, kind, startsAt, movable, others, written };
}

async function findOrCreate(plan: Plan, name: string, author: string): Promise<Branch> {
  plan.requireFree(name, HEADLINE);
  const known = plan.branch(name);
  // What was parked uncommitted is not merged, and has to come back.
  if (known?.isMerged && !known.parked?.length) {
    const message = `${HEADLINE}: ${mention(name)} was merged. Choose a new name, or first delete it: git branch -D ${shellWord(name)}`;
    throw new PairError('refused', message);
  }
  if (known) {
    await plan.revive(known);
    return known;
  }

  const { trunk, refs, settings } = plan;
  const remotes = [remoteOf(settings, { name, trunk }), ...remoteNames(settings)];
  const candidates = [HEADS + name, ...remotes.map((remote) => remoteRef(remote, name))];
  const found = candidates.map((ref) => refs.get(ref)?.oid).find(Boolean);
  if (!found) refuseRemoteName(plan, name);
  const base = found ? await plan.baseOf(found) : await plan.startingPoint();
  if (base === '') {
    throw new PairError(
      'refused',
      `${HEADLINE}: ${mention(name)} shares no commit with ${mention(trunk)}.`,
    );
  }
  const branch = { name, author, members: [], trunk, base, tip: found ?? base };
  plan.branches.all.push(branch);
  return branch;
}

/** A local branch named `origin/x` would hide the remote's from git. */
function refuseRemoteName({ refs }: Plan, name: string): void {
  if (!refs.has(`refs/remotes/${name}`)) return;
  const local = shellWord(name.slice(name.indexOf('/') + 1));
  throw new PairError(
    'usage',
    `${mention(name)} is a remote's name for it. Run: pair switch ${local}`,
  );
}

async function bringInStack(plan: Plan, top: Branch, { state, caller, member, request }: Job) {
  const conflicts: Conflict[] = [];
  for (const branch of stackOf(plan.branches, top.name).reverse()) {
    const found = branch.isMerged ? [] : await bringIn(plan, branch);
    const isSettled = request.keep.length > 0 && found.some(({ other }) => other === plan.trunk);
    if (isSettled) await catchUp(plan, branch);
    conflicts.push(...found, ...(await unpark(plan, branch)));
  }
  // Whoever takes up a branch decides on its lines, whoever wrote them.
  const open = conflicts
    .map((each) =>
      each.other === plan.trunk ? { ...each, mark: { ...each.mark, author: member } } : each,
    )
    .filter((each) => !keptBy(state, caller, request.keep)(each));
  if (open.length > 0) {
    const commitOf = (other: string) => plan.branch(other)?.tip ?? plan.head;
    const command = `pair switch ${shellWord(top.name)}`;
    throw conflictError({ state, caller, command, commitOf, bringsLines: true }, open);
  }
  const files = [...(await filesToWrite(plan)).keys()].map((path) => ({ path }));
  if (files.length > 0)
    await checkHolds(plan.scope, { caller, authors: [member], command: 'switch' }, files);
}

/** Lets the branch have a conflict with HEAD settled as the working tree has it. */
async function catchUp(plan: Plan, branch: Branch): Promise<void> {
  const onto = plan.branch(branch.parent)?.tip ?? (await plan.startingPoint());
  if (await isAncestor(plan.scope.repo, branch.base, onto)) await moveBranch(plan, branch, onto);
}
