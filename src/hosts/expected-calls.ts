import { sleep } from '../core/base/async';
import { PairError } from '../core/base/errors';
import { MINUTE, SECOND, someOf } from '../core/base/format';
import { quickHash } from '../core/base/ids';
import { isString, type JsonObject } from '../core/base/json';
import { repoAround, type Scope, silentScope } from '../core/base/repo';
import type { HostEvent } from '../core/guard/events';
import type { Caller, ExpectedCall, Participant } from '../core/state/model/participant';
import type { State } from '../core/state/model/state';
import { ancestorsOf, subagentsOf } from '../core/state/participants/family';
import {
  participantNamed,
  participantsOfSession,
  recordOf,
} from '../core/state/participants/identify';
import { callsInFlight, presenceOf } from '../core/state/participants/presence';
import { readState, updateState } from '../core/state/update';
import { asSubagent, type HostCaller } from './caller';
import { HOSTS, type HostSigns } from './signs';

// In some hosts, a subagent's commands and MCP calls look exactly like its parent's, and only its
// hooks name it. So while a session has subagents, the hook before a call to Pair notes the call's
// words under the one who makes it, and the call finds its maker by them. Chats whose calls show no
// id are told apart in the same way, and so is an agent that types into a plain terminal.

const RUNS_PAIR = /\bpair(?:[.@][\w.]+)?["']?(?=\s+[-a-z]|\s*$)/;
/** Time for a sibling's command to start. One that takes longer waits at a prompt, or for a test. */
const SIBLING_WAIT_MS = 3 * SECOND;
/** For a whole queue of them, and well within a hook's time. */
const LONGEST_WAIT_MS = 15 * SECOND;
const POLL_MS = 50;
const EXPECTED_FOR_MS = 30 * MINUTE;
const MOST_EXPECTED = 12;
const MOST_WORDS = 60;

type Surface = ExpectedCall['surface'];

/** For each hook that lets its call through. */
export async function followCallsToPair(event: HostEvent, payload: JsonObject): Promise<void> {
  const texts = callsIn(event, payload);
  const repo = texts.length > 0 ? repoAround(event.cwd) : undefined;
  if (!repo) return;
  const scope = silentScope(repo);
  if (!hostOf(event.caller)?.hasChats && familyOf(readState(scope), event.caller).length < 2)
    return;

  const id = 'callId' in event ? event.callId : '';
  if (event.type === 'after-tool') return close(scope, event.caller, id);
  const surface = event.type === 'pair-tool' ? 'tool' : 'cli';
  const calls = texts.map((text): ExpectedCall => {
    return { id, time: scope.now(), words: wordsOf(text), surface, stage: 'due' };
  });
  // Calls that start one after the other cannot be mistaken for each other.
  const patience = scope.now() + LONGEST_WAIT_MS;
  while (!(await expect(scope, event.caller, calls, scope.now() > patience))) await sleep(POLL_MS);
}

/** The text of each call to Pair that the tool call makes. */
function callsIn(event: HostEvent, payload: JsonObject): string[] {
  if (event.type === 'pair-tool') {
    const { tool_name: tool, tool_input: input, tool_use_id: id } = payload;
    return [toolCallText(String(tool), isString(input) ? input : JSON.stringify(input), id)];
  }
  const isShell = 'call' in event && event.call.type === 'shell';
  return isShell && 'command' in event.call ? event.call.command.split(RUNS_PAIR).slice(1) : [];
}

export function toolCallText(tool: string, input: string, callId: unknown): string {
  return [tool.replace(/.*pair_/, ''), callId, input].join(' ');
}

function wordsOf(text: string): string[] {
  const words = [...new Set(text.match(/[\p{L}\p{N}]+/gu))].slice(0, MOST_WORDS);
  return words.map((word) => quickHash(Buffer.from(word)).slice(-3));
}

function hostOf({ session }: Caller): HostSigns | undefined {
  return HOSTS.find(({ name }) => name === session?.host);
}

function atWorkIn(state: State, hosts: HostSigns[]): Participant[] {
  return state.participants.filter(
    ({ name, session }) =>
      hosts.some((host) => host.name === session?.host) &&
      presenceOf(state, name).presence === 'working',
  );
}

/** Those whose calls may look like this one. */
function suspectsOf(state: State, caller: HostCaller): Participant[] {
  const host = hostOf(caller);
  if (!host?.hasChats) return familyOf(state, caller);
  if (caller.isGuessed) return atWorkIn(state, [host]);
  const [own] = caller.session ? participantsOfSession(state, caller.session) : [];
  // In VS Code, a subagent's shell has an id that no hook has shown.
  if (!own) return atWorkIn(state, [host]).filter(({ parent }) => parent !== undefined);
  const family = host.hidesSubagents ? familyOf(state, caller) : [];
  return family.length > 0 ? family : [own];
}

/** The session's own agent, and those of its subagents that are at work. */
function familyOf(state: State, { session }: Caller): Participant[] {
  if (!session) return [];
  const own = participantsOfSession(state, { ...session, subagent: undefined });
  // The hooks of a nested subagent may show only its parent's id, and not the session's.
  const above = ancestorsOf(state, recordOf(state, { session })?.name).at(-1);
  const top = own.length > 0 ? own : state.participants.filter(({ name }) => name === above);
  const below = subagentsOf(
    state,
    top.map(({ name }) => name),
  ).filter(({ gone }) => gone === undefined);
  return below.length > 0 ? [...top, ...below] : [];
}

function expectedOf({ activity }: Participant, now: number): ExpectedCall[] {
  return activity?.expected?.filter(({ time }) => now - time < EXPECTED_FOR_MS) ?? [];
}

function expect(scope: Scope, caller: Caller, calls: ExpectedCall[], isForced: boolean) {
  return updateState(scope, (draft) => {
    const maker = recordOf(draft, caller);
    if (!maker?.activity) return true;
    const isFresh = ({ time }: ExpectedCall) => draft.now - time < SIBLING_WAIT_MS;
    const host = hostOf(caller);
    const rivals = host?.hasChats ? atWorkIn(draft, [host]) : familyOf(draft, caller);
    const isSiblingStarting = rivals
      .filter((each) => each !== maker)
      .flatMap((each) => expectedOf(each, draft.now))
      .some((call) => call.stage === 'due' && isFresh(call));
    if (isSiblingStarting && !isForced) return false;

    // The agent has gone on, so what is still due was denied, or runs in the background.
    const earlier = expectedOf(maker, draft.now).map(
      (call): ExpectedCall => (isFresh(call) ? call : { ...call, stage: 'late' }),
    );
    const added = calls.map((call) => ({ ...call, time: draft.now }));
    maker.activity.expected = [...earlier, ...added].slice(-MOST_EXPECTED);
    return true;
  });
}

function close(scope: Scope, caller: Caller, id: string): Promise<void> {
  return updateState(scope, (draft) => {
    const activity = recordOf(draft, caller)?.activity;
    if (!activity) return;
    activity.expected = activity.expected
      ?.filter((call) => call.id !== id || call.stage !== 'made')
      .map((call) => (call.id === id ? { ...call, stage: 'late' } : call));
  });
}

interface Match {
  maker: Participant;
  call: ExpectedCall;
  /** How many of the words it lacks. */
  distance: number;
}

/**
 * The caller, or the chat or subagent that really makes this call. The first of the words must be the
 * command's or the tool's name.
 */
export async function withMaker(
  given: HostCaller,
  folder: string,
  surface: Surface,
  text: string,
): Promise<Caller> {
  const host = hostOf(given);
  const mayMislead = given.isPerson || host?.hidesSubagents || host?.hasChats;
  const repo = mayMislead ? repoAround(folder) : undefined;
  if (!repo) return given;
  const scope = silentScope(repo);
  const state = readState(scope);
  const matchesAmong = (makers: Participant[]) => matchesOf(state, makers, surface, text);
  if (given.isPerson) {
    const typists = atWorkIn(
      state,
      HOSTS.filter((each) => each.usesPlainTerminals),
    );
    const [match] = matchesAmong(typists);
    if (match) await noteMade(scope, match);
    return match ? callerOf(match.maker, { isInHost: true }) : given;
  }

  // OpenCode gives a subagent's calls the subagent's own id.
  const named = state.participants.find(
    ({ session }) => session?.subagent && session.subagent === given.session?.id,
  );
  const caller: HostCaller = named ? callerOf(named, given) : given;
  const suspects = suspectsOf(state, caller);
  const matches = matchesAmong(suspects);
  const match = nearest(matches, 'due') ?? nearest(matches, 'made');
  if (match) await noteMade(scope, match);
  const maker = match?.maker ?? unannouncedMaker(state, suspects, matches, surface);
  if (!maker) return caller;
  return host?.hasChats ? callerOf(maker, caller) : asSubagent(caller, maker.session?.subagent);
}

/** Without the calling process as a lifeline, since it may be another chat's. */
function callerOf({ session }: Participant, { name, isInHost }: Caller): Caller {
  const evidence = session && {
    host: session.host,
    id: session.ids.at(-1),
    subagent: session.subagent,
  };
  return { name, isInHost, session: evidence };
}

function matchesOf(state: State, makers: Participant[], surface: Surface, text: string): Match[] {
  const words = wordsOf(text);
  return makers.flatMap((maker) =>
    expectedOf(maker, state.now)
      .filter((call) => call.surface === surface)
      .filter((call) => words.slice(0, 1).every((name) => call.words.includes(name)))
      .map((call) => ({
        maker,
        call,
        distance: words.filter((word) => !call.words.includes(word)).length,
      })),
  );
}

function nearest(all: Match[], stage: ExpectedCall['stage']): Match | undefined {
  const matches = all.filter(({ call }) => call.stage === stage);
  const least = Math.min(...matches.map(({ distance }) => distance));
  const best = matches.filter(({ distance }) => distance === least);
  refuseDoubt(best.map(({ maker }) => maker));
  return best[0];
}

/** A script runs Pair out of the hooks' sight, and a background command after its call has returned. */
function unannouncedMaker(state: State, family: Participant[], matches: Match[], surface: Surface) {
  const late = nearest(matches, 'late');
  if (late || surface === 'tool') return late?.maker;
  const running = family.filter((each) =>
    callsInFlight(each, state.now).some(({ isUnknown, isDoubted }) => isUnknown && !isDoubted),
  );
  refuseDoubt(running);
  return running[0];
}

/** A guess could commit or undo the wrong one's work. */
function refuseDoubt(makers: Participant[]): void {
  if (new Set(makers.map(({ session }) => session?.subagent ?? session?.ids.at(-1))).size < 2)
    return;
  const names = someOf([...new Set(makers.map(({ name }) => name))]);
  throw new PairError(
    'unnamed',
    `Nothing was done: Pair cannot tell which of ${names} makes this call. Make it again in a moment, as a command of its own.`,
  );
}

function noteMade(scope: Scope, { maker, call }: Match): Promise<void> {
  const key = JSON.stringify(call);
  return updateState(scope, (draft) => {
    const expected = participantNamed(draft, maker.name)?.activity?.expected ?? [];
    const at = expected.findIndex((each) => JSON.stringify(each) === key);
    // The command has begun, so its next call to Pair may come at once.
    for (const each of expected)
      if (each.id === call.id && call.surface === 'cli') each.time = draft.now;
    // One command can run Pair many times, as in a loop.
    if (at >= 0)
      expected.splice(
        at,
        1,
        ...(call.surface === 'cli' ? [{ ...call, stage: 'made' as const }] : []),
      );
  });
}
