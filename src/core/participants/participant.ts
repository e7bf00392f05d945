import type { ProcessRef } from '../processes';

/** The person's reserved name. */
export const PERSON = 'human';
/** The author of events that no participant caused. */
export const PAIR_ITSELF = 'pair';

/** What one call shows of the host session that it comes from. */
export interface SessionEvidence {
  /** The host's short name, after which Pair names the participant. */
  host: string;
  id?: string;
  /** A process that serves this session alone. */
  process?: ProcessRef;
  /** A process that the session cannot outlive, but that does not identify it. */
  lifeline?: ProcessRef;
  /** An MCP connection of an unknown host, which a shell has no way to recognise. */
  isBareConnection?: boolean;
}

export interface Caller {
  /** A name that the caller chose. */
  name?: string;
  session?: SessionEvidence;
  isPerson?: boolean;
}

export const THE_PERSON: Caller = { isPerson: true };

export interface Session {
  host: string;
  /** A host gives one session new ids, as on /clear. */
  ids: string[];
  process?: ProcessRef;
  lifelines: ProcessRef[];
  isBareConnection?: boolean;
}

export interface Participant {
  name: string;
  /** The name that the caller asked for. Absent when Pair chose. */
  chosen?: string;
  session?: Session;
  joined: number;
  lastSeen: number;
  /** When one of its hooks last fired. Until one has, it is unguarded. */
  lastHook?: number;
  /** When it quit or died. */
  gone?: number;
  /** The board cursor up to which it has been given its messages. */
  inbox: string;
}
