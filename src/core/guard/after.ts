import { someOf } from '../base/format';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { type Journal, readJournal } from '../journal/journal';
import type { FileSummary, RecordedChange } from '../journal/records';
import { recentLosses } from '../journal/versions';
import { describeStat, statAt } from '../journal/working-file';
import { adviseOnce } from '../messages/advice';
import { attributeToCalls } from '../recording/authors';
import { announceLosses, noticeOfLoss, withoutFalseAlarms } from '../recording/losses';
import { type Recording, recordChanges } from '../recording/record';
import { passSubagentsWork } from '../recording/subagents';
import { type Activity, type CallInFlight, PAIR_ITSELF, PERSON } from '../state/model/participant';
import type { Draft, State } from '../state/model/state';
import { areKin } from '../state/participants/family';
import { recordOf } from '../state/participants/identify';
import { presenceOf } from '../state/participants/presence';
import { isPublished, publishTouches } from '../state/participants/touches';
import { statesElsewhere } from '../state/participants/worktrees';
import { readState, updateState } from '../state/update';
import type { AfterEvent, GuardAnswer, HostEvent } from './events';
import { noticeOfFailure } from './failures';
import { headEvents } from './history';
import { newsOfReverts } from './reverts';
import { checkoutsOfSession, inform, noteHook } from './session';
import { committerIn } from './waiting';

const MOST_STASHES = 20;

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
    // A restore or a stash may have brought back the lines of a subagent that has ended.
    if (finished && event.call.type === 'shell') await passSubagentsWork(scope, finished.state);
    const failure =
      call?.isUnknown && event.canInform && noticeOfFailure(event, finished?.state ?? state);
    if (failure) notices.push(failure);
    places.push({ scope, state: finished?.state ?? state });
  }
  return inform(event, places, notices);
}

/**
 * Ends calls that were interrupted or denied, and so had no hook after them. What they wrote is
 * recorded now, or a later command of someone else would be taken for its author.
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
  // While a commit's hooks run, others' lines may be stashed. Recording the whole tree then would
  // blame this call for removing them.
  const isWholeTree = call.isUnknown && (await committerIn(scope.repo)) === undefined;
  const earlier = isWholeTree || call.isGit ? readJournal(scope.repo) : undefined;
  const viewpoint = after
    ? { finishing: { agent, id: call.id, hasFailed: after.hasFailed } }
    : { abandoning: agent };
  const recording = await recordChanges(scope, {
    paths: isWholeTree ? undefined : call.paths,
    mayUseWatch: true,
    attribute: attributeToCalls(scope, viewpoint),
  });
  // If the agent went on after this call, the hooks of its later calls have reported those changes.
  const found =
    !after && call.isDoubted
      ? recording.changes
      : await withThoseRecordedMeanwhile(recording, agent, call);
  const changes = found.some(({ losses }) => losses.length > 0)
    ? withoutFalseAlarms(recording.journal, found)
    : found;
  const written = found.filter(({ author }) => author === agent).map(({ path }) => path);
  const news = after && call.gitBefore ? await headEvents(known, agent, call) : [];

  const stashed =
    call.setsAside && call.isGit
      ? await (await import('./stashes')).stashesMadeSince(known, call.started)
      : [];
  const unforeseen = found.filter(
    ({ author, path }) => author === agent && !call.isTargeted && !call.expected?.[path],
  );
  const hasHeadMoved =
    earlier !== undefined &&
    recording.journal.header.head !== (call.gitBefore ?? earlier.header).head;
  const reverts = await newsOfReverts(
    { agent, changes: unforeseen, hasHeadMoved },
    recording.journal,
    known,
  );

  const { state, notices } = await updateState(scope, (draft) => {
    const participant = noteHook(draft, event);
    if (stashed.length > 0)
      participant.stashes = [...stashed, ...(participant.stashes ?? [])].slice(0, MOST_STASHES);
    participant.activity.calls = participant.activity.calls.filter(({ id }) => id !== call.id);
    const isRepeat =
      edits !== undefined &&
      changes.every(({ path, losses }) => losses.length === 0 && isPublished(draft, agent, path));
    if (!isRepeat) publishTouches(draft, recording.journal.summaries());
    for (const each of [...news, ...reverts.posts]) draft.post(each);
    noteUnrecorded(draft, participant.activity, call, recording.journal);

    const reports = announceLosses(draft, changes, {
      isSetAside: call.setsAside,
      isByScript: call.isUnknown || (!edits && unforeseen.length > 0 && !call.isGit),
    });
    const notices = [...reports.map((report) => noticeOfLoss(report, agent)), ...reverts.notices];
    if (after && earlier && recording.hasHeadMoved) {
      // The guard ruled on what git would commit, but not on lines that were written since.
      const since = call.isGit ? call.started : 0;
      notices.push(...announceSweptUp(draft, { agent, since }, earlier.summaries(), recording));
    }
    return { state: draft, notices };
  });

  const canAdvise = after?.canInform && written.length > 0;
  if (canAdvise) notices.push(...(await adviceOn(scope, state, agent, written)));
  return { state, notices };
}

/** What memory and the other worktrees have to say of the files just written. */
async function adviceOn(
  scope: Scope,
  state: State,
  agent: string,
  written: string[],
): Promise<string[]> {
  const hasTeam = statesElsewhere(state).length > 0;
  const warnings = hasTeam
    ? await (await import('./same-lines')).warnOfSameLines(scope, state, agent, written)
    : [];
  const advice = await adviseOnce(scope, agent, written);
  return advice ? [...warnings, advice] : warnings;
}

const MOST_OVERLAPS = 50;

/** Keeps what the journal cannot: that the call may be the unknown author, and the `.env` that it made. */
function noteUnrecorded(
  draft: Draft,
  activity: Activity,
  call: CallInFlight,
  journal: Journal,
): void {
  for (const path of call.ownSecretFiles ?? []) {
    activity.ownSecretFiles = {
      ...activity.ownSecretFiles,
      [path]: describeStat(statAt(draft.repo, path)),
    };
  }
  const hasUnknownSince = ({ shares }: FileSummary) =>
    shares.some(({ author, time }) => author === undefined && time >= call.started);
  if (call.isUnknown && !call.isDoubted && journal.summaries().some(hasUnknownSince)) {
    activity.overlaps = [
      ...(activity.overlaps ?? []),
      { start: call.started, end: draft.now },
    ].slice(-MOST_OVERLAPS);
  }
}

/** Another process may have recorded this call's work before its hook did. */
async function withThoseRecordedMeanwhile(
  { changes, journal }: Recording,
  agent: string,
  call: CallInFlight,
): Promise<RecordedChange[]> {
  const isAllSeen =
    !call.isUnknown && call.paths.every((path) => changes.some((each) => each.path === path));
  if (isAllSeen) return changes;
  const seen = new Set(changes.map(({ path, version }) => `${version} ${path}`));
  const earlier = recentLosses(journal).filter(
    ({ author, time, path, version }) =>
      author === agent && time >= call.started && !seen.has(`${version} ${path}`),
  );
  return [...earlier, ...changes];
}

/**
 * A script can run git out of the guard's sight, and a peer can write after the ruling. This tells
 * each peer whose lines a commit took that way, and returns what the committing agent should hear.
 */
function announceSweptUp(
  draft: Draft,
  { agent, since }: { agent: string; since: number },
  before: readonly FileSummary[],
  { journal, changes }: Recording,
): string[] {
  const lost = new Set(changes.filter(({ losses }) => losses.length > 0).map(({ path }) => path));
  const authorsIn = (file: FileSummary | undefined) =>
    file?.shares.filter(({ time }) => time >= since).map(({ author }) => author) ?? [];
  const candidates = before.filter(({ path, isGenerated }) => !isGenerated && !lost.has(path));

  return draft.participants.flatMap(({ name, activity }) => {
    // A peer with a call in flight, or without hooks, may have made the commit itself.
    const isBystander =
      name !== agent &&
      name !== PERSON &&
      !areKin(draft, name, agent) &&
      activity?.calls.length === 0;
    if (!isBystander || presenceOf(draft, name).presence === 'gone') return [];
    const refs = candidates
      .filter(
        (file) =>
          authorsIn(file).includes(name) && !authorsIn(journal.summary(file.path)).includes(name),
      )
      .map(({ path }) => path)
      .sort();
    if (refs.length === 0) return [];

    const text = `The lines of ${word(name)} in ${someOf(refs)} were committed while a command of ${word(agent)} ran.`;
    draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs: refs.slice(0, 100), to: name });
    return [`Pair: ${text} They have been told. Commit only your own lines, with pair commit.`];
  });
}
