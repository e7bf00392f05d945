import { toPairError } from '../core/base/errors';
import { catchUp } from '../core/state/update';
import { parseInput } from './input';
import type { Context } from './operation';
import { type InputOf, loadOperation, type OperationName, type ResultOf } from './table';

/** Validates the input and runs the operation. Whatever it throws is a `PairError`. */
export async function perform<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  context: Context,
): Promise<ResultOf<Name>> {
  try {
    const operation = await loadOperation(name);
    await catchUp(context);
    return (await operation.run(parseInput(operation.input, input), context)) as ResultOf<Name>;
  } catch (error) {
    throw toPairError(error);
  }
}
