import { adviseOnce } from '../delivery/advice';
import { whoIsCommitting } from '../journal/committing';
import type { Change } from '../journal/entry';
import { readJournal } from '../journal/journal';
import { type Recording, recordChanges } from '../journal/record';
import { nameOf, participantNamed } from '../participants/identify';
import { type CallInFlight, PAIR_ITSELF, PERSON } from '../participants/participant';
import { isPresent } from '../participants/presence';
import { isPublished, publishTouches } from '../participants/touches';
import type { Scope } from '../scope';
import type { Draft, State } from '../state/state';
import { readState, updateState } from '../state/update';
import { clip } from '../text/format';
import { word } from '../text/safe';
import { noteHook } from './activity';
import { attributeToCalls } from './attribution';
import { checkoutsOfSession } from './checkouts';
import type { GuardAnswer, HostEvent } from './events';
import { inform } from './inform';
import { announceLosses, describeTaking } from './losses';
import { announceSweptUp } from './swept';

type AfterEvent = HostEvent & { type: 'after-tool' };

export async function afterTool(event: AfterEvent): Promise<GuardAnswer> {
  const notices: string[] = [];
  const places: { scope: Scope; state: State }[] = [];
  for (const scope of checkoutsOfSession(event)) {
    const state = readState(scope);
    const participant = participantNamed(state, nameOf(state, event.caller));
    const call = participant?.activity?.calls.find(({ id }) => id === event.callId);
    const finished =
      participant && call && (await finishCall(scope, event, participant.name, call));
    notices.push(...(finished?.notices ?? []));
    places.push({ scope, state: finished?.state ?? state });
  }
  return inform(event, places, notices);
}

async function finishCall(scope: Scope, event: AfterEvent, agent: string, call: CallInFlight) {
  // A commit's hooks may have set everyone's lines aside, which must not be laid at this call's door.
  const isWholeTree = call.isUnknown && whoIsCommitting(scope.repo) === undefined;
  const earlier = isWholeTree || call.isGit ? readJournal(scope.repo) : undefined;
  const finishing = { agent, id: call.id, hasFailed: event.hasFailed };
  const recording = await recordChanges(scope, {
    paths: isWholeTree ? undefined : call.paths,
    attribute: attributeToCalls(scope, { finishing }),
  });
  const changes = await withThoseRecordedMeanwhile(recording, agent, call);
  const written = changes.filter(({ author }) => author === agent).map(({ path }) => path);

  const { state, notices } = await updateState(scope, (draft) => {
    const participant = noteHook(draft, event);
    participant.activity.calls = participant.activity.calls.filter(({ id }) => id !== call.id);
    const isRepeat =
      event.call.type === 'edit' &&
      changes.every(({ path, losses }) => losses.length === 0 && isPublished(draft, agent, path));
    if (!isRepeat) publishTouches(draft, recording.journal.summaries());
    if (call.newBranch !== undefined && !event.hasFailed)
      announceBranch(draft, agent, call.newBranch);

    const isTargeted =
      event.call.type === 'edit' &&
      event.call.edits.every(({ kind }) => kind === 'replace' || kind === 'patch');
    const taken = announceLosses(draft, changes, {
      isDeliberate: isTargeted || undefined,
      isSetAside: call.setsAside,
    });
    const notices = taken.map(
      (taking) => `Pair: while your call ran, ${describeTaking(taking)} They have been told.`,
    );
    if (earlier && recording.hasHeadMoved) {
      // The guard ruled on what git would commit, but not on lines that were written since.
      const since = call.isGit ? call.started : 0;
      notices.push(...announceSweptUp(draft, { agent, since }, earlier.summaries(), recording));
    }
    return { state: draft, notices };
  });

  const canAdvise = event.canInform && written.length > 0;
  const advice = canAdvise ? await adviseOnce(scope, agent, written) : undefined;
  return { state, notices: advice ? [...notices, advice] : notices };
}

/** Another process may have recorded this call's work before its hook did. */
async function withThoseRecordedMeanwhile(
  { changes, journal }: Recording,
  agent: string,
  call: CallInFlight,
): Promise<Change[]> {
  const isAllSeen =
    !call.isUnknown && call.paths.every((path) => changes.some((each) => each.path === path));
  if (isAllSeen) return changes;
  const { recentLosses } = await import('../journal/queries');
  const seen = new Set(changes.map(({ path, version }) => `${version} ${path}`));
  const earlier = recentLosses(journal).filter(
    ({ author, time, path, version }) =>
      author === agent && time >= call.started && !seen.has(`${version} ${path}`),
  );
  return [...earlier, ...changes];
}

function announceBranch(draft: Draft, agent: string, branch: string): void {
  const text = `${word(agent)} created the branch ${word(clip(branch, 100))} at HEAD. The checkout is on it now, and no file changed.`;
  for (const peer of draft.participants) {
    if (peer.name === agent || peer.name === PERSON || !isPresent(peer, draft.now)) continue;
    draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, to: peer.name });
  }
}
