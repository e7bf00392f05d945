import type { Participant } from '../participants/participant';
import type { Scope } from '../scope';

export async function findAdvice(
  _scope: Scope,
  _paths: string[],
): Promise<((participant: Participant) => string[]) | undefined> {
  return undefined;
}
