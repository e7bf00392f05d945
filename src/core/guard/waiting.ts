import { sleep } from '../base/async';
import { MINUTE, SECOND } from '../base/format';
import { coveredBy } from '../base/overlap';
import { type Repo, type Scope, silentScope } from '../base/repo';
import { whoIsCommitting } from '../journal/committing';
import { readJournal } from '../journal/journal';
import { describeStat, mayHaveChangedSince, statAt } from '../journal/working-file';
import { whoRunsCommitHooks } from '../recording/hidden-lines';
import type { CallInFlight } from '../state/model/participant';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { readState, updateState } from '../state/update';
import type { BeforeEvent } from './events';
import { gitPosition } from './history';
import { type CheckoutPlan, flightOf, mayChangeAnything, type Plan, pathsOf } from './plan';
import { noteHook, startTurn } from './session';
import { ownSecretFiles } from './unrecorded';

// Calls that write one file run one after the other, so that neither undoes the other and each change
// has one author. A call announces itself in its participant's record, where its peers can see it.

/** An edit takes milliseconds. One that is older is waiting at a permission prompt. */
const SAME_FILE_WAIT_MS = 1.5 * SECOND;
const SAME_FILE_POLL_MS = 10;
const COMMIT_WAIT_MS = 5 * SECOND;
/** A host gives up on a hook after 30 seconds, and lets the call through. */
const HIDDEN_FILE_WAIT_MS = 20 * SECOND;
const COMMIT_POLL_MS = 25;
const BACKGROUND_MS = 30 * MINUTE;
const MOST_ELSEWHERE = 20;

/** A call's part in one checkout, once the peers there can see it. */
export interface AnnouncedCall {
  scope: Scope;
  plan: CheckoutPlan;
  state: State;
  agent: string;
}

/** The agent whose commit is running, with Pair or with git. Its hooks may have hidden others' lines. */
export async function committerIn(repo: Repo): Promise<string | undefined> {
  return whoIsCommitting(repo) ?? whoRunsCommitHooks(silentScope(repo));
}

export interface CommitWait {
  hasWaited: boolean;
  /** Whose commit is still running, and which of the call's files it has changed for now. */
  committer?: string;
  hidden: string[];
}

/** Waits a little for any commit, and longer for one that has hidden lines in the call's files. */
export async function waitForCommits({ checkouts }: Plan): Promise<CommitWait> {
  const started = performance.now();
  let hasWaited = false;
  for (const checkout of checkouts) {
    for (
      let committer = await committerIn(checkout.repo);
      committer !== undefined;
      committer = await committerIn(checkout.repo)
    ) {
      const waited = performance.now() - started;
      const hidden = waited < COMMIT_WAIT_MS ? undefined : changedSinceRecorded(checkout);
      if (hidden && (hidden.length === 0 || waited > HIDDEN_FILE_WAIT_MS))
        return { hasWaited, committer, hidden };
      hasWaited = true;
      await sleep(COMMIT_POLL_MS);
    }
  }
  return { hasWaited, hidden: [] };
}

function changedSinceRecorded(plan: CheckoutPlan): string[] {
  const journal = readJournal(plan.repo);
  return pathsOf(plan).filter(
    (path) =>
      journal.summary(path) && journal.entry(path)?.stat !== describeStat(statAt(plan.repo, path)),
  );
}

/**
 * Announces the call in each checkout that it affects. If a peer is about to write one of its files,
 * it waits a moment and gives undefined: the call must be planned anew on what the peer leaves.
 */
export async function announceOrWait(
  event: BeforeEvent,
  plan: Plan,
): Promise<AnnouncedCall[] | undefined> {
  const announced: AnnouncedCall[] = [];
  for (const checkout of plan.checkouts) {
    const call = await announceIn(event, plan, checkout);
    if (!call) {
      await withdraw(event, announced);
      await sleep(SAME_FILE_POLL_MS);
      return undefined;
    }
    announced.push(call);
  }
  return announced;
}

async function announceIn(
  event: BeforeEvent,
  whole: Plan,
  plan: CheckoutPlan,
): Promise<AnnouncedCall | undefined> {
  const scope = silentScope(plan.repo);

  const gitBefore = plan.headChanges.length > 0 ? await gitPosition(scope.repo) : undefined;
  const others = whole.checkouts
    .map(({ repo }) => repo.root)
    .filter((root) => root !== plan.repo.root);

  return updateState(scope, (draft) => {
    const participant = noteHook(draft, event);
    const { name, activity } = participant;
    startTurn(participant, draft.now);
    if (others.length > 0) {
      const roots = new Set([...(activity.elsewhere ?? []), ...others]);
      activity.elsewhere = [...roots].slice(-MOST_ELSEWHERE);
    }

    const call: CallInFlight = { ...flightOf(event.callId, draft.now, plan), gitBefore };
    if (event.call.type === 'edit')
      call.isTargeted ||=
        event.call.edits.every(({ kind }) => kind === 'replace' || kind === 'patch') || undefined;
    const ownFiles = ownSecretFiles(plan.repo, call.paths, [activity]);
    if (ownFiles.length > 0) call.ownSecretFiles = ownFiles;
    if (isBeingWritten(draft, name, call.paths)) return undefined;
    const earlier = activity.calls
      .filter(({ id }) => id !== call.id)
      .map((each): CallInFlight => ({ ...each, isDoubted: true }));
    activity.calls = [...earlier, call];
    return { scope, plan, state: draft, agent: name };
  });
}

/** Whether a peer wrote one of the files between the planning of the call and its announcement. */
export function isPlanOutdated(announced: AnnouncedCall[], plannedAt: number): boolean {
  const hasChangedFile = ({ plan }: AnnouncedCall) =>
    plan.effects.some(
      (effect) => 'content' in effect && mayHaveChangedSince(plan.repo, effect.path, plannedAt),
    );
  const hadPeer = ({ state, agent }: AnnouncedCall) =>
    state.participants.some(({ name, gone = Infinity }) => name !== agent && gone >= plannedAt);
  return announced.filter(hadPeer).some(hasChangedFile);
}

/**
 * Announces that the call may change any file. That must come after the tree was recorded, or the
 * call would be taken for the author of what had changed before it.
 */
export async function announceUnknownEffect(
  event: BeforeEvent,
  whole: Plan,
  { scope, plan, agent }: AnnouncedCall,
): Promise<void> {
  if (!mayChangeAnything(plan)) return;
  await updateState(scope, (draft) => {
    const activity = participantNamed(draft, agent)?.activity;
    const call = activity?.calls.find(({ id }) => id === event.callId);
    if (call) call.isUnknown = true;
    if (!activity || !whole.runsInBackground) return;
    const isDetached = event.call.type === 'shell' && !event.call.isBackground;
    const hadDetached = activity.hasDetached && (activity.backgroundUntil ?? 0) > draft.now;
    activity.hasDetached = isDetached || hadDetached;
    activity.backgroundUntil = draft.now + BACKGROUND_MS;
  });
}

/** Takes back the announcement of a call that will not run. */
export async function withdraw(event: BeforeEvent, announced: AnnouncedCall[]): Promise<void> {
  for (const { scope, agent } of announced) {
    await updateState(scope, (draft) => {
      const activity = participantNamed(draft, agent)?.activity;
      if (activity) activity.calls = activity.calls.filter(({ id }) => id !== event.callId);
    });
  }
}

/** Whether a call of someone other than `agent` is about to write one of the paths. */
function isBeingWritten(
  state: State,
  agent: string | undefined,
  wanted: readonly string[],
): boolean {
  const isWanted = coveredBy(state.repo, wanted);
  const overlaps = ({ paths }: CallInFlight) =>
    paths.some(isWanted) || wanted.some(coveredBy(state.repo, paths));
  return state.participants
    .filter(({ name }) => name !== agent)
    .flatMap(({ activity }) => activity?.calls ?? [])
    .some((other) => Math.abs(state.now - other.started) < SAME_FILE_WAIT_MS && overlaps(other));
}

/** For Pair's own writes, such as an undo. */
export async function waitForWriters(
  scope: Scope,
  agent: string | undefined,
  paths: readonly string[],
): Promise<void> {
  for (let waited = 0; waited < SAME_FILE_WAIT_MS; waited += SAME_FILE_POLL_MS) {
    if (!isBeingWritten(readState(scope), agent, paths)) return;
    await sleep(SAME_FILE_POLL_MS, scope.signal);
  }
}
