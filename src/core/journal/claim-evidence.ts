import type { BoardEvent } from '../board/event';
import { readBoard } from '../board/reader';
import { PathIndex } from '../repo/overlap';
import type { Scope } from '../scope';
import { readState } from '../state/update';
import type { Attribution } from './slot';

const MOST_EVENTS_READ = 1000;
/** A file's time lags the clock by up to a tick, so a write just after a claim can seem older. */
const CLOCK_LAG_MS = 20;

interface Hold {
  agent: string;
  since: number;
  until: number;
}

/** Who held the path when it changed. `isAtClaim` rules out a claim made a moment later. */
export type ClaimEvidence = (
  path: string,
  changed: number,
  isAtClaim?: boolean,
) => Attribution | undefined;

/** Only for agents without hooks: another's changes are seen as they happen. Reads on first use. */
export function claimEvidence(scope: Scope): ClaimEvidence {
  let holds: PathIndex<Hold> | undefined;
  return (path, changed, isAtClaim) => {
    holds ??= readHolds(scope);
    const latestStart = isAtClaim ? changed : changed + CLOCK_LAG_MS;
    const [hold] = holds
      .covering(path)
      .filter(({ since, until }) => since <= latestStart && changed < until + 1)
      .sort((a, b) => b.since - a.since);
    return hold && { author: hold.agent, evidence: 'inferred' };
  };
}

function readHolds(scope: Scope): PathIndex<Hold> {
  const { claims, participants, config, repo } = readState(scope);
  const guarded = new Set(participants.filter((each) => each.lastHook).map(({ name }) => name));
  const holds = new PathIndex<Hold>(repo);
  const named = participants.filter(({ session, chosen }) => session && chosen === undefined);
  const joined = new Map(named.map((each) => [each.name, each.joined]));
  const add = (path: string, hold: Hold) => {
    // The name may since have been given to a newcomer, who must not inherit the lines.
    const isOfNamesake = hold.until <= (joined.get(hold.agent) ?? 0);
    if (!guarded.has(hold.agent) && !isOfNamesake) holds.add(path, hold);
  };
  const ends = new Map<string, number>();
  for (const { agent, paths, since } of claims) {
    for (const path of paths) {
      add(path, { agent, since, until: Infinity });
      ends.set(`${agent}\0${path}`, Infinity);
    }
  }

  for (const { kind, agent, refs, ts, data, stamp } of claimEvents(scope)) {
    const time = Date.parse(ts);
    const holder = (kind === 'release' && data?.holder) || agent;
    // Only `pair` 0.1 lets a claim expire unannounced. One of ours that has no end died unmade.
    const expiry = stamp ? -Infinity : time + config.claimTtlMs;
    for (const path of refs) {
      const key = `${holder}\0${path}`;
      if (kind === 'release') ends.set(key, time);
      else add(path, { agent, since: time, until: ends.get(key) ?? expiry });
    }
  }
  return holds;
}

/** Newest first. */
function claimEvents({ repo }: Scope): BoardEvent[] {
  const events = readBoard(repo, (board) => board.latest(MOST_EVENTS_READ));
  return events.filter(({ kind }) => kind === 'claim' || kind === 'release');
}
