import { adviseOnce } from '../delivery/advice';
import { whoIsCommitting } from '../journal/committing';
import type { Change } from '../journal/entry';
import { readJournal } from '../journal/journal';
import { type Recording, recordChanges } from '../journal/record';
import type { CallInFlight } from '../participants/call';
import { recordOf } from '../participants/identify';
import { isPublished, publishTouches } from '../participants/touches';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import { readState, updateState } from '../state/update';
import { noteHook } from './activity';
import { attributeToCalls } from './attribution';
import { checkoutsOfSession } from './checkouts';
import type { GuardAnswer, HostEvent } from './events';
import { inform } from './inform';
import { announceLosses, noticeOfTaking } from './losses';
import { announceSweptUp } from './swept';

type AfterEvent = HostEvent & { type: 'after-tool' };

export async function afterTool(event: AfterEvent): Promise<GuardAnswer> {
  const notices: string[] = [];
  const places: { scope: Scope; state: State }[] = [];
  for (const scope of checkoutsOfSession(event)) {
    const state = readState(scope);
    const participant = recordOf(state, event.caller);
    const call = participant?.activity?.calls.find(({ id }) => id === event.callId);
    const finished =
      participant && call && (await finishCall(scope, event, state, participant.name, call));
    notices.push(...(finished?.notices ?? []));
    places.push({ scope, state: finished?.state ?? state });
  }
  return inform(event, places, notices);
}

/**
 * A call that was interrupted or denied gets no second hook. Once its turn is over, what it left is
 * recorded, or a later command of someone else would get the credit.
 */
export async function abandonCalls(
  scope: Scope,
  event: HostEvent,
  agent: string,
  calls: CallInFlight[],
) {
  const notices: string[] = [];
  for (const call of calls) {
    notices.push(...(await finishCall(scope, event, readState(scope), agent, call)).notices);
  }
  return notices;
}

async function finishCall(
  scope: Scope,
  event: HostEvent,
  known: State,
  agent: string,
  call: CallInFlight,
) {
  const after = event.type === 'after-tool' ? event : undefined;
  const edits = after?.call.type === 'edit' ? after.call.edits : undefined;
  // A commit's hooks may have set everyone's lines aside, which must not be laid at this call's door.
  const isWholeTree = call.isUnknown && whoIsCommitting(scope.repo) === undefined;
  const earlier = isWholeTree || call.isGit ? readJournal(scope.repo) : undefined;
  const viewpoint = after
    ? { finishing: { agent, id: call.id, hasFailed: after.hasFailed } }
    : { abandoning: agent };
  const recording = await recordChanges(scope, {
    paths: isWholeTree ? undefined : call.paths,
    attribute: attributeToCalls(scope, viewpoint),
  });
  // The later calls of an agent that went on have told what was recorded during them.
  const found =
    !after && call.isDoubted
      ? recording.changes
      : await withThoseRecordedMeanwhile(recording, agent, call);
  const changes = found.some(({ losses }) => losses.length > 0)
    ? (await import('./false-alarms')).withoutFalseAlarms(recording.journal, found)
    : found;
  const written = found.filter(({ author }) => author === agent).map(({ path }) => path);
  const news =
    after && call.gitBefore ? await (await import('./history')).headEvents(known, agent, call) : [];

  const { state, notices } = await updateState(scope, (draft) => {
    const participant = noteHook(draft, event);
    participant.activity.calls = participant.activity.calls.filter(({ id }) => id !== call.id);
    const isRepeat =
      edits !== undefined &&
      changes.every(({ path, losses }) => losses.length === 0 && isPublished(draft, agent, path));
    if (!isRepeat) publishTouches(draft, recording.journal.summaries());
    for (const each of news) draft.post(each);

    const isTargeted = edits?.every(({ kind }) => kind === 'replace' || kind === 'patch');
    const taken = announceLosses(draft, changes, {
      isDeliberate: isTargeted || undefined,
      isSetAside: call.setsAside,
    });
    const notices = taken.map((taking) => noticeOfTaking(taking, agent));
    if (after && earlier && recording.hasHeadMoved) {
      // The guard ruled on what git would commit, but not on lines that were written since.
      const since = call.isGit ? call.started : 0;
      notices.push(...announceSweptUp(draft, { agent, since }, earlier.summaries(), recording));
    }
    return { state: draft, notices };
  });

  const canAdvise = after?.canInform && written.length > 0;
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
