import { isString, type JsonObject } from '../core/base/json';
import { ownProcess, type ProcessRef, processRef } from '../core/base/processes';
import {
  type Caller,
  PERSON,
  type SessionEvidence,
  THE_PERSON,
} from '../core/state/model/participant';
import { checkChosenName, nameFromClient } from '../core/state/participants/identify';
import { ancestors } from './ancestors';
import { HOSTS, type HostSigns, hasMarker, signsOf, VSCODE_MARKER } from './signs';

type Environment = NodeJS.ProcessEnv;
type Meta = JsonObject | undefined;

export interface HostCaller extends Caller {
  /** The call showed no session, and is taken for that of the last hook. */
  isGuessed?: boolean;
}

/** Tells who makes each call on one MCP connection. */
export interface Connection {
  /** That of the host's process. Empty where the system does not show it. */
  hostCommandLine: string[];
  toolCaller(meta: Meta): Promise<HostCaller>;
  hookCaller(host: HostSigns, sessionId: string, meta: Meta): Caller;
}

export function chosenName(flag: string | undefined, env: Environment): string | undefined {
  return flag ?? (env.PAIR_AGENT || env.PAIR_ROLE || undefined);
}

/** Who runs `pair` in a shell. `isInteractive` is asked only when nothing else tells. */
export async function shellCaller(
  name: string | undefined,
  env: Environment,
  isInteractive: () => Promise<boolean>,
): Promise<HostCaller> {
  const marked = HOSTS.filter((host) => host.shellMarkers.some((each) => hasMarker(env, each)));
  const mayBePerson = marked.length === 0 && (name ?? PERSON) === PERSON && (await isInteractive());
  // The person's terminal may well lie inside an editor that also hosts agents.
  const suspects = mayBePerson ? HOSTS.filter(({ program }) => program) : [...marked];
  if (marked.includes(signsOf('copilot'))) suspects.push(signsOf('vscode'));
  // A host started from another's shell inherits its variables, so the nearest process decides.
  const nearest = suspects.length > 0 ? await nearestHost(suspects, env) : undefined;
  if (mayBePerson && !nearest) return THE_PERSON;

  if (name !== undefined) checkChosenName(name);
  const host = nearest?.host ?? marked[0];
  if (!host) return { name };
  const { id, isGuessed } = await idIn(host, env);
  const session = sessionOf(host, id, nearest?.process);
  const thread = host.subagentVariable && env[host.subagentVariable];
  return {
    ...asSubagent({ name, session, isInHost: true }, thread === id ? undefined : thread),
    isGuessed,
  };
}

/** The subagent with this id in the caller's session. Without an id, the caller as it is. */
export function asSubagent(caller: Caller, subagent: string | undefined): Caller {
  const { session } = caller;
  return session && subagent ? { ...caller, session: { ...session, subagent } } : caller;
}

/** Whether this process, which Copilot's runtime has started, belongs to VS Code and not to the CLI. */
export async function isUnderVsCode(env: Environment): Promise<boolean> {
  const nearest = await nearestHost([signsOf('copilot'), signsOf('vscode')], {});
  return nearest ? nearest.host.name === 'vscode' : hasMarker(env, VSCODE_MARKER);
}

/** Whose hook this process is. */
export async function hookCaller(
  host: HostSigns,
  sessionId: string,
  name: string | undefined,
  env: Environment,
): Promise<Caller> {
  const nearest = await nearestHost([host], env);
  return { name: usableName(name), session: sessionOf(host, sessionId, nearest?.process) };
}

export async function openConnection(
  clientName: string,
  name: string | undefined,
  env: Environment,
): Promise<Connection> {
  const client = HOSTS.find((host) => host.client.test(clientName));
  const nearest = client && (await nearestHost([client], env));
  let hookedId: string | undefined;

  function evidenceOf(host: HostSigns, id: string | undefined, meta: Meta) {
    const session = sessionOf(host, id, nearest?.process);
    if (!session || session.process) return session;
    if (isSubagentCall(meta, id)) return { ...session, subagent: String(meta?.threadId) };
    return { ...session, lifeline: ownProcess() };
  }

  return {
    hostCommandLine: nearest?.commandLine ?? [],
    async toolCaller(meta) {
      if (name !== undefined) checkChosenName(name);
      const sentId = [meta?.sessionId, meta?.['ai.opencode/sessionID']].find(isString);
      // The id in the server's own environment is stale after /clear, and wrong after --continue.
      const shownId = sentId ?? hookedId;
      const { id, isGuessed } = client && !shownId ? await idIn(client, env) : { id: shownId };
      const host = client?.name ?? nameFromClient(clientName);
      const bare = { host, process: ownProcess(), isBareConnection: true };
      return { name, session: (client && evidenceOf(client, id, meta)) ?? bare, isGuessed };
    },
    hookCaller(host, sessionId, meta) {
      hookedId = sessionId;
      return { name: usableName(name), session: evidenceOf(host, sessionId, meta) };
    },
  };
}

/** A subagent of Codex has a server of its own, which ends before the session does. */
export function isSubagentCall(meta: Meta, sessionId: unknown): boolean {
  return meta?.threadId !== undefined && meta.threadId !== sessionId;
}

async function nearestHost(
  hosts: readonly HostSigns[],
  env: Environment,
): Promise<{ host: HostSigns; process: ProcessRef; commandLine?: string[] } | undefined> {
  const pidOf = ({ pidVariable }: HostSigns) => Number(pidVariable && env[pidVariable]);
  for await (const { pid, program, commandLine } of ancestors()) {
    const host = hosts.find((each) => pidOf(each) === pid || each.program?.test(program));
    if (host) return { host, process: processRef(pid), commandLine };
  }
  // Windows shows no ancestors, and has no pid namespace in which the variable could mislead.
  const host = hosts.find((each) => each.hasProcessPerSession && pidOf(each) > 0);
  return host && process.platform === 'win32'
    ? { host, process: processRef(pidOf(host)) }
    : undefined;
}

/** Undefined when nothing tells this session from another of the same host. */
function sessionOf(
  host: HostSigns,
  id: string | undefined,
  process: ProcessRef | undefined,
): SessionEvidence | undefined {
  if (host.hasProcessPerSession && process) return { host: host.name, id, process };
  return id === undefined ? undefined : { host: host.name, id, lifeline: process };
}

async function idIn(
  host: HostSigns,
  env: Environment,
): Promise<{ id?: string; isGuessed?: boolean }> {
  const id = (host.idVariable && env[host.idVariable]) || undefined;
  if (id !== undefined || !host.needsSessionIdLeft) return { id };
  return { id: (await import('./session-id')).leftSessionId(host.name), isGuessed: true };
}

/** A bad name is refused where someone can read the error. It must not switch off the guard. */
function usableName(name: string | undefined): string | undefined {
  try {
    if (name !== undefined) checkChosenName(name);
    return name;
  } catch {
    return undefined;
  }
}
