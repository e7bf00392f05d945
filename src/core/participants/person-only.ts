import { PairError } from '../errors';
import type { Caller } from './participant';

export function personOnlyError(act: string): PairError {
  return new PairError(
    'refused',
    `Only the person can ${act}, in the editor or at a terminal outside any agent.`,
  );
}

export function requirePerson(caller: Caller, act: string): void {
  if (!caller.isPerson) throw personOnlyError(act);
}
