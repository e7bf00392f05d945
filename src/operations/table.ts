import type * as z from 'zod/mini';
import { MEMORY_OPERATIONS } from './memory/table';
import type { Operation } from './operation';
import { SYNC_OPERATIONS } from './sync/table';
import { TASK_OPERATIONS } from './tasks/table';
import { WORK_OPERATIONS } from './work/table';

/**
 * Every operation, in the order that help lists them. Each loads only when it is called.
 * A name of two words, such as `memory add`, is an action of the family that the first word names.
 */
export const OPERATIONS = {
  status: async () => (await import('./status')).status,
  claim: async () => (await import('./claim')).claim,
  release: async () => (await import('./release')).release,
  say: async () => (await import('./say')).say,
  board: async () => (await import('./board')).board,
  wait: async () => (await import('./wait')).wait,
  diff: async () => (await import('./diff')).diff,
  commits: async () => (await import('./commits')).commits,
  ...WORK_OPERATIONS,
  ...TASK_OPERATIONS,
  ...MEMORY_OPERATIONS,
  ...SYNC_OPERATIONS,
  decide: async () => (await import('./decide')).decide,
  pause: async () => (await import('./pause')).pause,
  init: async () => (await import('./init')).init,
};

export type OperationName = keyof typeof OPERATIONS;

type Named<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;
export type InputOf<Name extends OperationName> = z.input<Named<Name>['input']>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Named<Name>['run']>>;

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

export function loadOperation(name: OperationName): Promise<Operation> {
  return OPERATIONS[name]() as Promise<Operation>;
}

export function loadAllOperations(): Promise<[OperationName, Operation][]> {
  const names = Object.keys(OPERATIONS) as OperationName[];
  return Promise.all(names.map(async (name) => [name, await loadOperation(name)]));
}

/** What each family is for. Its actions share one line of help and one MCP tool. */
export const FAMILIES: Record<string, string> = {
  task: 'Work with a driver and perhaps a navigator, who reviews it.',
  review: "Ask for a peer's review or opinion, or give your verdict.",
  memory: 'Search, read and record lessons, rules and reasons that outlive a session.',
  sync: "Exchange messages, tasks and claims with teammates' checkouts, through a git remote.",
};

/** The family's actions, by their second word. */
export function actionsOf(family: string): string[] {
  const names = Object.keys(OPERATIONS).filter((name) => name.startsWith(`${family} `));
  return names.map((name) => name.slice(family.length + 1));
}
