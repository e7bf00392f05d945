import { UNRESOLVED } from '../model/reading';

/** What a word or a command comes to. */
export interface Value {
  items: string[];
  /** The files from whose content it is made. */
  sources: string[];
  /** They are read only as the pipeline runs, when its last command may have emptied them. */
  isStreamed?: boolean;
}

export interface Argument extends Value {
  /** Without its dash, for an argument that names a parameter. A value after a colon is in `items`. */
  parameter?: string;
}

export type Bound = Map<string, Value>;

export function madeFrom(values: Value[]): Value {
  return { items: [UNRESOLVED], sources: [...new Set(values.flatMap(({ sources }) => sources))] };
}

const COMMON = 'ea|erroraction= wa|warningaction= verbose passthru force confirm whatif';

/**
 * Binds arguments as a cmdlet does: by name, and then by position. Undefined when one fits nowhere.
 * In the syntax, `=` follows a parameter that takes a value, and the last of `a|b` is its name.
 */
export function bind(args: Argument[], positions: string[], syntax: string): Bound | undefined {
  const bound: Bound = new Map();
  const operands: Value[] = [];
  const rest = args.values();
  for (const arg of rest) {
    if (arg.parameter === undefined) {
      operands.push(arg);
      continue;
    }
    const parameter = parameterNamed(arg.parameter.toLowerCase(), syntax);
    const value = parameter?.takesValue && arg.items.length === 0 ? rest.next().value : arg;
    if (!parameter || !value) return undefined;
    // A switch can have a value too, as in `-Recurse:$false`.
    const [setting = 'True'] = parameter.takesValue ? [] : value.items;
    if (setting === 'True') bound.set(parameter.name, value);
    else if (setting !== 'False') return undefined;
  }
  return withOperands(bound, operands, positions);
}

/** By any start of its name that no other has. */
function parameterNamed(typed: string, syntax: string) {
  const table = `${syntax} ${COMMON}`.split(/\s+/).map((entry) => {
    const names = entry.replace('=', '').split('|');
    return { names, name: names.at(-1) ?? '', takesValue: entry.endsWith('=') };
  });
  const fitting = table.filter(({ names }) => names.some((name) => name.startsWith(typed)));
  return fitting.length === 1 ? fitting[0] : undefined;
}

function withOperands(bound: Bound, operands: Value[], positions: string[]): Bound | undefined {
  const isGiven = (name: string) => bound.has(name) || bound.has(`literal${name}`);
  const open = positions.filter((name) => !isGiven(name));
  if (operands.length > open.length) return undefined;
  for (const [index, operand] of operands.entries()) bound.set(open[index] ?? '', operand);
  return bound;
}
