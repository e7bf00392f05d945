import type * as z from 'zod/mini';
import type { Common } from './arguments';
import type { CommandShape } from './options';

/** A command that is a front end of its own, and not an operation. */
export interface Service<Input extends z.ZodMiniObject = z.ZodMiniObject> extends CommandShape {
  input: Input;
  start(input: z.output<Input>, common: Common): Promise<void>;
}

export function defineService<Input extends z.ZodMiniObject>(service: Service<Input>): Service {
  return service as Service;
}
