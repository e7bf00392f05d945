import { isString, type JsonObject } from '../core/json';
import { checkChosenName, nameFromClient } from '../core/participants/names';
import {
  type Caller,
  PERSON,
  type SessionEvidence,
  THE_PERSON,
} from '../core/participants/participant';
import { ownProcess, processRef } from '../core/processes';
import { type Ancestor, readAncestors } from './ancestors';
import { HOSTS, type HostSigns } from './signs';

type Environment = NodeJS.ProcessEnv;

export function chosenName(flag: string | undefined, env: Environment): string | undefined {
  return flag ?? (env.PAIR_AGENT || env.PAIR_ROLE || undefined);
}

/** Who runs `pair` in a shell. `isInteractive` is asked only when nothing else tells. */
export async function shellCaller(
  name: string | undefined,
  env: Environment,
  isInteractive: () => Promise<boolean>,
): Promise<Caller> {
  const marked = HOSTS.filter((host) => host.shellMarkers.some((variable) => env[variable]));
  const mayBePerson = marked.length === 0 && (name ?? PERSON) === PERSON && (await isInteractive());
  const ancestors = marked.length > 0 || mayBePerson ? await readAncestors() : [];
  // A host started from another's shell inherits its variables, so the nearest process decides.
  const nearest = nearestHost(mayBePerson ? HOSTS : marked, ancestors, env);
  if (mayBePerson && !nearest) return THE_PERSON;

  if (name !== undefined) checkChosenName(name);
  const host = nearest?.host ?? marked[0];
  return { name, session: host && sessionOf(host, idIn(host, env), nearest?.pid) };
}

/** Tells who makes each call on one MCP connection, from the call's `_meta`. */
export async function connectionCaller(
  clientName: string,
  name: string | undefined,
  env: Environment,
): Promise<(meta: JsonObject | undefined) => Caller> {
  if (name !== undefined) checkChosenName(name);
  const host = HOSTS.find(({ client }) => client.test(clientName));
  const bare: SessionEvidence = {
    host: host?.name ?? nameFromClient(clientName),
    process: ownProcess(),
    isBareConnection: true,
  };
  if (!host?.program) return () => ({ name, session: bare });

  if (!host.hasProcessPerSession) {
    return (meta) => {
      if (!isString(meta?.sessionId)) return { name, session: bare };
      // A subagent has a server of its own, which ends before the session does.
      const lifeline = meta.threadId === meta.sessionId ? ownProcess() : undefined;
      return { name, session: { host: host.name, id: meta.sessionId, lifeline } };
    };
  }
  const nearest = nearestHost([host], await readAncestors(), env);
  const session = sessionOf(host, idIn(host, env), nearest?.pid) ?? bare;
  const lifeline = session.process ? undefined : ownProcess();
  return () => ({ name, session: { ...session, lifeline } });
}

export function nearestHost(
  hosts: readonly HostSigns[],
  ancestors: readonly Ancestor[],
  env: Environment,
): { host: HostSigns; pid: number } | undefined {
  for (const { pid, program } of ancestors) {
    const host = hosts.find(
      (each) =>
        each.program?.test(program) || (each.pidVariable && env[each.pidVariable] === String(pid)),
    );
    if (host) return { host, pid };
  }
  return undefined;
}

/** Undefined when nothing tells this session from another of the same host. */
export function sessionOf(
  host: HostSigns,
  id: string | undefined,
  pid: number | undefined,
): SessionEvidence | undefined {
  const process = host.hasProcessPerSession && pid !== undefined ? processRef(pid) : undefined;
  return id === undefined && !process ? undefined : { host: host.name, id, process };
}

function idIn(host: HostSigns, env: Environment): string | undefined {
  return (host.idVariable && env[host.idVariable]) || undefined;
}
