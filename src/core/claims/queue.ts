import { isObject, isString, parseObject } from '../json';
import { isProcessRef, type ProcessRef } from '../processes';
import { looksLikeRepoPath } from '../repo/paths';
import type { Conflict } from './claim';

export const QUEUE_FILE = 'queue.json';

/** A claim that waits for its paths. The queue is in order of arrival. */
export interface Waiter {
  ticket: string;
  agent: string;
  paths: string[];
  note: string;
  process: ProcessRef;
  until: number;
}

/** Undefined when the file is damaged. */
export function parseQueue(text: string): Waiter[] | undefined {
  const queue = parseObject(text)?.queue;
  return Array.isArray(queue) && queue.every(isWaiter) ? queue : undefined;
}

export function serializeQueue(queue: Waiter[]): string {
  return JSON.stringify({ queue });
}

function isWaiter(value: unknown): value is Waiter {
  return (
    isObject(value) &&
    [value.ticket, value.agent, value.note].every(isString) &&
    Array.isArray(value.paths) &&
    value.paths.every((path) => isString(path) && looksLikeRepoPath(path)) &&
    isProcessRef(value.process) &&
    typeof value.until === 'number'
  );
}

/**
 * The circle of agents, from the waiter's own back to it, in which each waits for the next.
 * Only earlier waiters count, so that exactly one member of a circle gives up: the last to come.
 */
export function findDeadlock(
  queue: readonly Waiter[],
  waiter: Waiter,
  obstaclesOf: (waiter: Waiter) => Conflict[],
): string[] | undefined {
  const earlier = queue.slice(0, queue.indexOf(waiter));
  const visited = new Set<string>();

  const follow = (from: Waiter, trail: string[]): string[] | undefined => {
    for (const { holder } of obstaclesOf(from)) {
      if (holder === waiter.agent) return [...trail, holder];
      if (visited.has(holder)) continue;
      visited.add(holder);
      for (const next of earlier.filter(({ agent }) => agent === holder)) {
        const circle = follow(next, [...trail, holder]);
        if (circle) return circle;
      }
    }
    return undefined;
  };
  return follow(waiter, [waiter.agent]);
}
