import { clip } from '../base/format';
import { repoAround, type Scope, silentScope } from '../base/repo';
import { redactSecrets } from '../base/secrets';
import { isTrusted } from '../git/trust';
import { readJournal } from '../journal/journal';
import { readInbox } from '../messages/inbox';
import { isWakeDue, WAKE_TEXT } from '../messages/wake';
import { passSubagentsWork } from '../recording/subagents';
import { isSpeech } from '../state/board/event';
import { readFolds } from '../state/folds/read';
import { isOpen } from '../state/folds/task';
import type { Draft, State } from '../state/model/state';
import { subagentsOf } from '../state/participants/family';
import { participantsOfSession, recordOf } from '../state/participants/identify';
import { publishTouches } from '../state/participants/touches';
import { endSession } from '../state/settle';
import { readState, updateState } from '../state/update';
import { hasPairFolder } from '../store/folders';
import { abandonCalls } from './after';
import type { GuardAnswer, HostEvent } from './events';
import {
  checkoutsOfSession,
  endTurn,
  type Guarded,
  inform,
  isInTurn,
  noteHook,
  startTurn,
  upToDateRecord,
} from './session';

const PROMPT_LENGTH = 80;

/** Applies a hook to the session's record in each of its checkouts. */
async function inEachCheckout(
  event: HostEvent,
  change: (participant: Guarded, draft: Draft) => void,
) {
  const places: { scope: Scope; state: State; name: string }[] = [];
  const scopes = checkoutsOfSession(event);
  // An agent's shell stays where a `cd` left it, and that may be a repository that it only visits.
  const isHome = ({ repo }: Scope) =>
    event.type === 'session-start' ||
    (event.type === 'prompt' && scopes.length === 1 && isTrusted(repo));
  for (const scope of scopes.filter((each) => hasPairFolder(each.repo) || isHome(each))) {
    const place = await updateState(scope, (draft) => {
      if (event.type === 'session-start') freeUnusedNames(draft);
      const participant = noteHook(draft, event);
      change(participant, draft);
      return { scope, state: draft, name: participant.name };
    });
    await passSubagentsWork(scope, place.state);
    places.push(place);
  }
  return places;
}

export async function startSession(event: HostEvent): Promise<GuardAnswer> {
  await inEachCheckout(event, () => {});
  return {};
}

export async function startPrompt(event: HostEvent & { type: 'prompt' }): Promise<GuardAnswer> {
  const prompt = await summaryOf(event.prompt);
  // An interrupted turn, and any call in it, ends with the next prompt.
  const notices = await endCalls(event);
  const places = await inEachCheckout(event, (participant, draft) => {
    endTurn(participant, draft.now);
    startTurn(participant, draft.now);
    participant.activity.prompt = prompt ?? participant.activity.prompt;
  });
  return inform(event, places, notices);
}

/** Gives up the calls that never had their second hook. Returns what the agent should hear of them. */
async function endCalls(event: HostEvent): Promise<string[]> {
  const notices: string[] = [];
  for (const scope of checkoutsOfSession(event)) {
    const state = readState(scope);
    const participant = recordOf(state, event.caller);
    if (!participant?.activity?.calls.length) continue;
    const { calls, backgroundUntil = 0 } = participant.activity;
    // A subagent or a background task may still be making calls when a new prompt arrives.
    if (event.type === 'prompt' && backgroundUntil > state.now) continue;
    notices.push(...(await abandonCalls(scope, event, participant.name, calls)));
  }
  return notices;
}

/** Undefined for a wake or another prompt that a program wrote. Peers can read it, so no secret. */
async function summaryOf(prompt: string): Promise<string | undefined> {
  const start = prompt
    .slice(0, 20 * PROMPT_LENGTH)
    .replace(/\s+/g, ' ')
    .trim();
  if (start === '' || start.includes(WAKE_TEXT) || /^<[\w-]+>/.test(start)) return undefined;
  return clip(await redactSecrets(start), PROMPT_LENGTH);
}

/** A subagent's task is shown as a prompt is. */
export async function withTaskSummary(event: HostEvent): Promise<HostEvent> {
  const { assignment } = event;
  if (assignment?.task === undefined) return event;
  return { ...event, assignment: { ...assignment, task: await summaryOf(assignment.task) } };
}

/** A message that would wake the agent at once keeps its turn going instead. */
export async function finishTurn(event: HostEvent & { type: 'turn-end' }): Promise<GuardAnswer> {
  const { hasBackgroundWork } = event;
  if (!hasBackgroundWork) await endCalls(event);
  const due: string[] = [];
  const places = await inEachCheckout(event, (participant, draft) => {
    const { activity } = participant;
    if (hasBackgroundWork === false && !activity.hasDetached) activity.backgroundUntil = undefined;
    // A subagent that was interrupted fires no hook at its end.
    const over = hasBackgroundWork === false ? subagentsOf(draft, [participant.name]) : [];
    for (const each of over) if (each.gone === undefined) endSession(draft, each);
    if (event.canInform && isWakeDue(draft.repo, participant)) due.push(draft.repo.root);
    if (due.length === 0) endTurn(participant, draft.now);
    publishTouches(draft, readJournal(draft.repo).summaries());
  });
  return inform(
    event,
    places.filter(({ scope }) => due.includes(scope.repo.root)),
  );
}

/** A subagent ends with its turn, unless it has yet to read a message that was sent to it. */
export async function finishSubagent(event: HostEvent): Promise<GuardAnswer> {
  // Hosts also report the end of their own helpers, which never called.
  const places = checkoutsOfSession(event).flatMap((scope) => {
    const state = readState(scope);
    const record = recordOf(state, event.caller);
    const isKnown = record?.session?.subagent === event.caller.session?.subagent;
    return record && isKnown && record.gone === undefined ? { scope, state, record } : [];
  });
  if (places.length === 0) return {};

  await endCalls(event);
  const withMail = places.filter(({ scope, record }) =>
    readInbox(scope.repo, record).messages.some(
      (each) => each.to === record.name && isSpeech(each),
    ),
  );
  const answer = await inform(event, withMail);
  return answer.context ? answer : finishSession(event);
}

export async function finishSession(event: HostEvent): Promise<GuardAnswer> {
  const { session } = event.caller;
  for (const scope of checkoutsOfSession(event).filter(({ repo }) => hasPairFolder(repo))) {
    const state = await updateState(scope, (draft) => {
      for (const participant of session ? participantsOfSession(draft, session) : []) {
        if (participant.gone === undefined) endSession(draft, participant);
      }
      return draft;
    });
    await passSubagentsWork(scope, state);
  }
  return {};
}

/** For a call that only reads. Mostly it need write nothing. */
export async function keepWorking(event: HostEvent): Promise<GuardAnswer> {
  const repo = repoAround(event.cwd);
  if (!repo || !hasPairFolder(repo)) return {};
  const scope = silentScope(repo);
  const known = upToDateRecord(readState(scope), event);
  if (known && isInTurn(known)) return {};
  await updateState(scope, (draft) => startTurn(noteHook(draft, event), draft.now));
  return {};
}

/** Lets a newcomer be `claude` again once the last one's lines are committed and its tasks closed. */
function freeUnusedNames(draft: Draft): void {
  const kept = draft.participants.filter(({ keepsName }) => keepsName);
  if (kept.length === 0) return;
  const authors = readJournal(draft.repo)
    .summaries()
    .flatMap(({ turns }) => turns.map(({ author }) => author));
  const roles = readFolds(draft.repo)
    .tasks.filter(isOpen)
    .flatMap(({ driver, navigator }) => [driver, navigator]);
  const inUse = new Set([...authors, ...roles]);
  for (const participant of kept) participant.keepsName = inUse.has(participant.name) || undefined;
}
