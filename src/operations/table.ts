import type * as z from 'zod/mini';
import type { Operation } from './operation';

/** Every operation, in the order that help lists them. Each loads only when it is called. */
export const OPERATIONS = {
  status: async () => (await import('./status')).status,
  claim: async () => (await import('./claim')).claim,
  release: async () => (await import('./release')).release,
  say: async () => (await import('./say')).say,
  board: async () => (await import('./board')).board,
  wait: async () => (await import('./wait')).wait,
  diff: async () => (await import('./diff')).diff,
  commits: async () => (await import('./commits')).commits,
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
