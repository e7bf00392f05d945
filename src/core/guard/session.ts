import { dirname } from 'node:path';
import { isRepoRoot, type Repo, repoAround, type Scope, silentScope } from '../base/repo';
import { beginDelivery } from '../messages/deliver';
import { renewalInterval } from '../state/model/config';
import type { Activity, Participant } from '../state/model/participant';
import type { Draft, State } from '../state/model/state';
import { ancestorsOf } from '../state/participants/family';
import {
  participantNamed,
  participantsOfSession,
  recordOf,
  sharesId,
} from '../state/participants/identify';
import { join, renew } from '../state/participants/join';
import { callsInFlight, endOf } from '../state/participants/presence';
import { TOUCH_LIFETIME_MS } from '../state/participants/touches';
import { statesElsewhere } from '../state/participants/worktrees';
import { catchUp, readState, spreadNews } from '../state/update';
import { hasPairFolder } from '../store/folders';
import type { GuardAnswer, HostEvent, ToolCall } from './events';

const MOST_TURNS = 50;

export type Guarded = Participant & { activity: Activity };

/** Records that a hook has fired, for every name under which its session acts. */
export function noteHook(draft: Draft, event: HostEvent): Guarded {
  const earlier = recordOf(draft, event.caller);
  if (earlier) closeLapsedTurn(earlier, draft.now);

  const participant = join(draft, event.caller);
  const { session } = event.caller;
  for (const alias of session ? participantsOfSession(draft, session) : []) renew(draft, alias);
  participant.lastHook = participant.lastSeen;
  participant.activity ??= { turns: [], calls: [] };
  // After the clock was set back, what the agent writes must still fall within its turn.
  for (const turn of participant.activity.turns) turn.start = Math.min(turn.start, draft.now);
  participant.activity.calls = callsInFlight(participant, draft.now);
  participant.isChat = event.isChat;
  participant.activity.canBeWoken = event.canBeWoken ?? participant.activity.canBeWoken;
  if (participant.parent !== undefined) noteAssignment(draft, participant as Guarded, event);
  return participant as Guarded;
}

function noteAssignment(draft: Draft, subagent: Guarded, { assignment = {} }: HostEvent): void {
  const { task, parentId } = assignment;
  subagent.activity.prompt = task ?? subagent.activity.prompt;
  const starter = draft.participants.find(
    ({ session }) => parentId && session?.subagent === parentId,
  );
  if (starter && starter !== subagent) subagent.parent = starter.name;

  // A parent that waits for its subagent fires no hook, but its turn and its claims go on.
  for (const name of ancestorsOf(draft, subagent.name)) {
    const ancestor = participantNamed(draft, name);
    if (!ancestor || ancestor.gone !== undefined) continue;
    renew(draft, ancestor);
    ancestor.lastHook = ancestor.lastSeen;
  }
}

/** The caller's record, if it is so fresh that this hook has nothing to add to it. */
export function upToDateRecord(
  state: State,
  { caller, assignment }: HostEvent,
): Guarded | undefined {
  const participant = recordOf(state, caller);
  if (!participant?.activity || participant.gone !== undefined) return undefined;
  const isKnownId = !caller.session?.id || sharesId(participant.session, caller.session);
  const isFresh = Math.abs(state.now - participant.lastSeen) < renewalInterval(state.config);
  const isTaskKnown = [undefined, participant.activity.prompt].includes(assignment?.task);
  return isKnownId && isFresh && isTaskKnown ? (participant as Guarded) : undefined;
}

export function isInTurn({ activity }: Guarded): boolean {
  const turn = activity.turns.at(-1);
  return turn !== undefined && turn.end === undefined;
}

export function startTurn(participant: Guarded, now: number): void {
  if (isInTurn(participant)) return;
  const turns = participant.activity.turns.filter(({ end = now }) => now - end < TOUCH_LIFETIME_MS);
  // The list is bounded by merging its two oldest turns. That can only prolong a touch.
  const [oldest, second] = turns;
  if (turns.length >= MOST_TURNS && oldest && second)
    turns.splice(0, 2, { ...second, start: oldest.start });
  participant.activity.turns = [...turns, { start: now }];
}

export function endTurn({ activity }: Guarded, now: number): void {
  const turn = activity.turns.at(-1);
  if (turn) turn.end ??= now;
}

/**
 * Stores the end of a turn that was interrupted. Otherwise this hook would make it count as running
 * again.
 */
function closeLapsedTurn(participant: Participant, now: number): void {
  const turn = participant.activity?.turns.at(-1);
  if (turn) turn.end = endOf(participant, turn, now);
}

/**
 * The checkout that the session stands in, then the others in which it has worked. A session that
 * has moved into a submodule still belongs to the repository around that.
 */
export function checkoutsOfSession(event: HostEvent): Scope[] {
  const home = repoAround(event.cwd);
  if (!home) return [];
  const recordsIn = (repo: Repo) =>
    event.caller.session
      ? participantsOfSession(readState(silentScope(repo)), event.caller.session)
      : [];

  const { session } = event.caller;
  const state = readState(silentScope(home));
  const noted = [
    ...(session ? participantsOfSession(state, session) : []).flatMap(
      ({ activity }) => activity?.elsewhere ?? [],
    ),
    ...statesElsewhere(state)
      .filter(
        (place) =>
          session &&
          participantsOfSession(place, session).some(
            ({ activity, gone }) => activity && gone === undefined,
          ),
      )
      .map(({ repo }) => repo.root),
  ];
  const others = [...new Set(noted)].filter(isRepoRoot).map(repoAround);
  const known = [...others, repoAround(dirname(home.root))].filter(
    (repo): repo is Repo =>
      repo !== undefined &&
      repo.root !== home.root &&
      hasPairFolder(repo) &&
      recordsIn(repo).length > 0,
  );
  return [home, ...new Map(known.map((repo) => [repo.root, repo])).values()].map(silentScope);
}

/** The notices, and the unread messages of the first checkout that has any. */
export async function inform(
  event: HostEvent,
  places: { scope: Scope; state: State }[],
  notices: string[] = [],
): Promise<GuardAnswer> {
  if (!event.canInform) return {};
  for (const { scope, state } of places) {
    await catchUp(scope);
    // A sandbox keeps a command from telling the other worktrees itself.
    if (event.type === 'after-tool' && mentionsPair(event.call)) await spreadNews(scope);
    const delivery = await beginDelivery(scope, event.caller, state);
    if (!delivery) continue;
    const { renderDelivery } = await import('../messages/render');
    const messages = renderDelivery(delivery.messages, delivery.more, scope.now());
    return { context: [...notices, messages].join('\n'), confirm: delivery.confirm };
  }
  return notices.length > 0 ? { context: notices.join('\n') } : {};
}

function mentionsPair(call: ToolCall): boolean {
  return call.type === 'shell' && call.command.includes('pair');
}
