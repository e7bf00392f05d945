import { clip } from '../base/format';
import {
  folderOfProcess,
  hasInEnvironment,
  lineOf,
  listProcesses,
  type RunningProcess,
} from '../base/process-table';
import { liveness } from '../base/processes';
import { quoted } from '../base/safe-text';
import { isWithin } from '../shell/model/places';
import type { Participant } from '../state/model/participant';
import type { State } from '../state/model/state';
import { withKin } from '../state/participants/family';
import { isPresent, presenceOf } from '../state/participants/presence';
import type { Objection } from './events';
import type { Plan } from './plan';
import { describe, howToAsk, type Suggest, subjectOf } from './wording';

// `pkill node` ends every agent that runs on Node, and each server that one of them has started.

/** Harm to a peer's host, or to a process that the peer has started. */
export async function objectionToSignals(
  signals: Plan['signals'],
  state: State,
  own: ReadonlySet<string>,
  suggest: Suggest,
): Promise<Objection | undefined> {
  const kin = withKin(state, own);
  const peers = state.participants.filter(
    (each) => !kin.has(each.name) && each.session && isPresent(each, state.now),
  );
  if (peers.length === 0) return undefined;
  const processes = await listProcesses();
  const ownHosts = state.participants.filter(({ name }) => kin.has(name)).flatMap(hostsOf);

  const hits = signals.flatMap(({ target, program }) =>
    reachedBy(processes, Number(target)).flatMap((victim) => {
      const hosted = peers.find((peer) =>
        hostsOf(peer).some((pid) => lineOf(processes, pid).includes(victim.pid)),
      );
      const peer =
        hosted ?? starterOf(victim, { processes, peers, ownHosts, root: state.repo.root });
      if (!peer) return [];
      const isWorking = presenceOf(state, peer.name).presence === 'working';
      return [{ program, victim, peer: peer.name, isHost: hosted !== undefined, isWorking }];
    }),
  );
  const hit = hits.find(({ isWorking }) => isWorking) ?? hits[0];
  if (!hit) return undefined;

  // Only its name is shown, since a command line can hold a secret.
  const process = `process ${hit.victim.pid} (${quoted(clip(hit.victim.name, 40))})`;
  const who = describe(state, hit.peer);
  const whose = hit.isHost ? `in which ${who} runs` : `which ${who} started`;
  return {
    verdict: hit.isWorking ? 'refuse' : 'ask',
    reasons: [`${subjectOf(hit.program)} would end ${process}, ${whose}.`],
    advice: [
      'End only processes that you started, by their ids. If a port is taken, use another.',
      howToAsk(hit.peer, suggest),
    ],
    paths: [],
    obstacles: [{ holder: hit.peer }],
  };
}

function hostsOf({ session }: Participant): number[] {
  const refs = [session?.process ?? [], session?.lifelines ?? []].flat();
  return refs.filter((ref) => liveness(ref) === 'alive').map(({ pid }) => pid);
}

interface Surroundings {
  processes: RunningProcess[];
  peers: Participant[];
  ownHosts: number[];
  root: string;
}

/** The nearest host above the process decides. One that serves the caller too tells nothing. */
function starterOf({ pid }: RunningProcess, { processes, peers, ownHosts, root }: Surroundings) {
  for (const above of lineOf(processes, pid)) {
    if (ownHosts.includes(above)) break;
    const peer = peers.find((each) => hostsOf(each).includes(above));
    if (peer) return peer;
  }
  // What a shell left running with `&` has lost its parent, but still bears the session's id.
  if (!isWithin(folderOfProcess(pid) ?? '', root)) return undefined;
  return peers.find(({ session }) => hasInEnvironment(pid, session?.ids ?? []));
}

/** As `kill` reads a number: -1 is every process, and another negative one is a group. */
function reachedBy(processes: RunningProcess[], target: number): RunningProcess[] {
  return processes.filter(({ pid, group }) =>
    target < 0 ? target === -1 || group === -target : pid === target,
  );
}
