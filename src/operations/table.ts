import type * as z from 'zod/mini';
import type { Operation } from './operation';

/**
 * Every operation. Each loads only when it is called.
 * A name of two words, such as `memory add`, is an action of the family that the first word names.
 */
export const OPERATIONS = {
  status: async () => (await import('./status')).status,
  claim: async () => (await import('./claims')).claim,
  release: async () => (await import('./claims')).release,
  say: async () => (await import('./say')).say,
  board: async () => (await import('./board')).board,
  wait: async () => (await import('./wait')).wait,
  diff: async () => (await import('./diff')).diff,
  commits: async () => (await import('./history')).commits,

  commit: async () => (await import('./work')).commit,
  undo: async () => (await import('./work')).undo,
  restore: async () => (await import('./work')).restore,
  log: async () => (await import('./log')).log,
  who: async () => (await import('./history')).who,
  history: async () => (await import('./history')).history,
  check: async () => (await import('./check')).check,
  ask: async () => (await import('./consent')).ask,
  allow: async () => (await import('./consent')).allow,
  adopt: async () => (await import('./work')).adopt,
  assign: async () => (await import('./work')).assign,

  switch: async () => (await import('./branches')).switchTo,
  pull: async () => (await import('./branches')).pull,
  park: async () => (await import('./branches')).park,
  branches: async () => (await import('./branches')).branches,
  publish: async () => (await import('./branches')).publish,

  'task add': async () => (await import('./tasks')).add,
  'task take': async () => (await import('./tasks')).take,
  'task done': async () => (await import('./reviews')).done,
  'task fail': async () => (await import('./tasks')).fail,
  'task swap': async () => (await import('./tasks')).swap,
  'task show': async () => (await import('./tasks')).show,
  'task diff': async () => (await import('./tasks')).frozenDiff,
  'task list': async () => (await import('./tasks')).list,
  'task archive': async () => (await import('./tasks')).archive,
  'task clear': async () => (await import('./tasks')).clear,
  'review ask': async () => (await import('./reviews')).ask,
  'review answer': async () => (await import('./reviews')).answer,

  'memory search': async () => (await import('./memory')).search,
  'memory get': async () => (await import('./memory')).get,
  'memory add': async () => (await import('./memory')).add,
  'memory edit': async () => (await import('./memory')).edit,
  'memory import': async () => (await import('./memory-upkeep')).importNotes,
  'memory tidy': async () => (await import('./memory-upkeep')).tidy,
  'memory archive': async () => (await import('./memory-upkeep')).archive,
  'memory restore': async () => (await import('./memory-upkeep')).restore,
  'memory index': async () => (await import('./memory-upkeep')).index,

  sync: async () => (await import('./sync')).once,
  'sync on': async () => (await import('./sync')).on,
  'sync off': async () => (await import('./sync')).off,
  'sync status': async () => (await import('./sync')).status,

  decide: async () => (await import('./decisions')).decide,
  pause: async () => (await import('./decisions')).pause,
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
