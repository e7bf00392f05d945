import { PairError } from '../core/base/errors';
import { mention, someOf } from '../core/base/format';
import { parseInput } from '../operations/input';
import { type CommandShape, labelOf, type Option, optionsOf } from './options';

/** The flags that every command takes. */
export const COMMON_OPTIONS: Option[] = [
  ['repo', 'string', 'Work in this repository (or set PAIR_REPO)'] as const,
  ['agent', 'string', 'Act under this name (or set PAIR_AGENT)'] as const,
  ['json', 'boolean', 'Print the result as JSON'] as const,
  ['help', 'boolean', 'Show help'] as const,
].map(([flag, type, help]) => ({ field: flag, flag, type, help, isRequired: false }));

export interface Common {
  repo?: string;
  agent?: string;
  json?: boolean;
  help?: boolean;
}

function tokensFor(args: string[], options: Option[]): Token[] {
  return tokenize(args, (name) =>
    options.some(({ flag, type }) => flag === name && type !== 'boolean'),
  );
}

/** Takes the command's name out of the arguments. Common flags may come before it. */
export function splitCommand(args: string[]): { name?: string; rest: string[]; common: Common } {
  const tokens = tokensFor(args, COMMON_OPTIONS);
  const first = tokens.find((token) => token.kind === 'argument');
  const json = tokens.some((token) => token.kind === 'flag' && token.name === 'json');
  return {
    name: first?.value,
    rest: first ? args.toSpliced(first.index, 1) : args,
    common: { json },
  };
}

/** The common flags, and a way to the command's validated input. Help needs no valid input. */
export function parseArguments(
  command: CommandShape,
  args: string[],
): { common: Common; readInput(): Record<string, unknown> } {
  const own = optionsOf(command);
  const options = [...own, ...COMMON_OPTIONS];
  const tokens = tokensFor(args, options);
  const positionals = tokens.flatMap((token) => (token.kind === 'argument' ? token.value : []));
  const values: Record<string, unknown> = {};

  for (const token of tokens) {
    if (token.kind !== 'flag') continue;
    const option = options.find(({ flag }) => flag === token.name);
    if (!option) throw unknownFlag(token.typed, own);
    values[option.field] = flagValue(option, token, values[option.field]);
  }

  const { repo, agent, json, help, ...flagged } = values;
  const label = (field: string) => {
    const option = own.find((each) => each.field === field);
    return option ? labelOf(option) : field;
  };
  return {
    common: { repo, agent, json, help } as Common,
    readInput: () =>
      parseInput(command.input, { ...flagged, ...positionalValues(own, positionals) }, label),
  };
}

function unknownFlag(typed: string, own: Option[]): PairError {
  const flags = own.filter(({ flag }) => flag !== undefined).map(({ flag }) => `--${flag}`);
  const known = flags.length > 0 ? ` It takes ${flags.join(', ')}.` : '';
  return usage(`${mention(typed)} is not a flag of this command.${known}`);
}

function flagValue(
  option: Option,
  { value, isInline }: Token & { kind: 'flag' },
  earlier: unknown,
): unknown {
  const label = labelOf(option);
  if (option.type === 'boolean') {
    if (value === undefined || value === 'true' || value === 'false') return value !== 'false';
    throw usage(`${label} takes no value.`);
  }
  if (value === undefined) throw usage(`${label} needs a value.`);
  if (!isInline && looksLikeFlag(value)) {
    throw usage(`${label} needs a value. For one that starts with a dash, write ${label}=<value>.`);
  }
  if (option.type === 'list') return [...((earlier as string[] | undefined) ?? []), value];
  if (earlier === undefined) return convert(option, value);
  // As in git, each further one is a paragraph.
  if (option.field === 'message') return `${earlier}\n\n${value}`;
  throw usage(`${label} was given twice.`);
}

function positionalValues(options: Option[], args: string[]): Record<string, unknown> {
  const positional = options.filter(({ flag }) => flag === undefined);
  const last = positional.at(-1);
  const takesRest = last?.type === 'list' || last?.field === 'text' || last?.field === 'query';
  if (args.length > positional.length && !takesRest) {
    throw usage(`This command takes no argument ${someOf(args.slice(positional.length), 1)}.`);
  }
  return Object.fromEntries(
    positional.slice(0, args.length).map((option, index) => {
      const words = option === last ? args.slice(index) : args.slice(index, index + 1);
      return [option.field, option.type === 'list' ? words : convert(option, words.join(' '))];
    }),
  );
}

/** Text that is no number stays text, for the schema to refuse. */
function convert(option: Option, text: string): string | number {
  return option.type === 'number' && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

function usage(message: string): PairError {
  return new PairError('usage', message);
}

// node:util's parseArgs takes a millisecond to load, a sixth of what a command may cost, and it
// takes a message that starts with a dash, such as a Markdown list, for a group of flags.

export type Token =
  | { kind: 'argument'; value: string; index: number }
  | { kind: 'flag'; name: string; typed: string; value?: string; isInline: boolean };

const FLAG = /^(--?[a-z][\w-]*)(?:=(.*))?$/is;
export const SHORT_FLAGS: Record<string, string> = { '-h': 'help', '-m': 'message' };

function looksLikeFlag(arg: string): boolean {
  return FLAG.test(arg);
}

/** `--flag value` and `--flag=value` are alike. Everything after `--` is an argument. */
function tokenize(args: readonly string[], takesValue: (flag: string) => boolean): Token[] {
  const tokens: Token[] = [];
  let hasEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const [, typed, inline] = (!hasEnded && FLAG.exec(arg)) || [];
    if (typed !== undefined) {
      const name = SHORT_FLAGS[typed] ?? typed.replace(/^--/, '');
      const value = inline ?? (takesValue(name) ? args[++index] : undefined);
      tokens.push({ kind: 'flag', name, typed, value, isInline: inline !== undefined });
    } else if (arg === '--' && !hasEnded) hasEnded = true;
    else tokens.push({ kind: 'argument', value: arg, index });
  }
  return tokens;
}
