import { PairError } from '../core/base/errors';
import type { Answer, Input, Reply, RequestName, ToPage } from './protocol';
import { createTransport } from './transport';

/** The page's one line to its host. */
export const transport = createTransport();

const listeners = new Set<(message: ToPage) => void>();
const waiting = new Map<number, (reply: Reply) => void>();
// Starts from the clock, so that a late reply from before a reload matches no new request.
let lastId = Date.now();

export function connect(setOnline: (isOnline: boolean) => void): void {
  transport.start((message) => {
    if (message.type !== 'reply') for (const listener of listeners) listener(message);
    else {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    }
  }, setOnline);
}

/** Returns the function that stops listening. */
export function listen(listener: (message: ToPage) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function request<Name extends RequestName>(
  root: string,
  name: Name,
  input: Input<Name>,
  warn?: (message: string) => void,
): Promise<Answer<Name>> {
  const id = ++lastId;
  const { result, error, warnings } = await new Promise<Reply>((resolve) => {
    waiting.set(id, resolve);
    transport.send({ type: 'request', id, root, name, input });
  });
  if (error) throw new PairError(error.code, error.message, { dependencies: error.dependencies });
  for (const warning of warnings) warn?.(warning);
  return result as Answer<Name>;
}
