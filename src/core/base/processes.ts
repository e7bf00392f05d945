import { readFileSync, readlinkSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { hasErrno } from './errors';
import { isObject, isString } from './json';

/** Names one process, in a way that a reused pid or another pid namespace cannot match. */
export interface ProcessRef {
  pid: number;
  /** Start time in clock ticks since boot. Linux only. */
  started?: string;
  /** The machine and pid namespace in which `pid` has a meaning. */
  namespace: string;
}

export type Liveness = 'alive' | 'dead' | 'unknown';

interface ProcStat {
  name: string;
  parent: number;
  group: number;
  started: string;
  exited: boolean;
}

let namespace: string | undefined;
let self: ProcessRef | undefined;

function ownNamespace(): string {
  // The name of a Mac changes with the network that it is on.
  namespace ??= `${process.platform === 'darwin' ? homedir() : hostname()} ${readPidNamespace()}`;
  return namespace;
}

function readPidNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return process.platform;
  }
}

/** Undefined when there is no such process, or no /proc. */
export function readProcStat(pid: number | 'self'): ProcStat | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The command name comes second and may hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    name: stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    started: fields[19] ?? '',
    exited: fields[0] === 'Z',
  };
}

export function processRef(pid: number): ProcessRef {
  return { pid, started: readProcStat(pid)?.started, namespace: ownNamespace() };
}

export function ownProcess(): ProcessRef {
  self ??= processRef(process.pid);
  return self;
}

export function isProcessRef(value: unknown): value is ProcessRef {
  return isObject(value) && Number.isInteger(value.pid) && isString(value.namespace);
}

export function isSameProcess(a: ProcessRef, b: ProcessRef): boolean {
  return a.pid === b.pid && a.started === b.started && a.namespace === b.namespace;
}

export function pidExists(pid: number): boolean {
  if (pid <= 0) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return hasErrno(error, 'EPERM');
  }
}

/** A sandbox sees every outside pid as dead, so only the recording namespace may judge. */
export function liveness(ref: ProcessRef): Liveness {
  if (ref.namespace !== ownNamespace()) return 'unknown';
  if (!pidExists(ref.pid)) return 'dead';
  const stat = readProcStat(ref.pid);
  if (!stat || ref.started === undefined) return 'alive';
  return stat.exited || stat.started !== ref.started ? 'dead' : 'alive';
}
