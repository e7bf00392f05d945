import type * as z from 'zod/mini';
import type { Operation } from '../operations/operation';

/** What the command line needs to know of a command. Every operation is one. */
export type CommandShape = Pick<Operation, 'summary' | 'input' | 'help' | 'cli'>;

export interface Option {
  field: string;
  /** Absent for a positional argument. */
  flag?: string;
  type: 'string' | 'number' | 'boolean' | 'list';
  isRequired: boolean;
  choices?: string[];
  help: string;
}

/** A command's options, as its schema defines them. Positional ones come first, in order. */
export function optionsOf(command: CommandShape): Option[] {
  const { positional = [], flags = {} } = command.cli ?? {};
  const named = Object.keys(command.input.shape).filter(
    (field) => !positional.includes(field) && flags[field] !== false,
  );
  return [...positional, ...named].map((field) => ({
    field,
    flag: positional.includes(field) ? undefined : flags[field] || field.replaceAll('_', '-'),
    help: command.help[field] ?? '',
    ...describeSchema(command.input.shape[field] as z.core.$ZodTypes),
  }));
}

export function labelOf(option: Option): string {
  return option.flag === undefined ? `<${option.field}>` : `--${option.flag}`;
}

function describeSchema(schema: z.core.$ZodTypes): Pick<Option, 'type' | 'isRequired' | 'choices'> {
  const { def } = schema._zod;
  switch (def.type) {
    case 'optional':
      return { ...describeSchema(def.innerType as z.core.$ZodTypes), isRequired: false };
    case 'number':
    case 'boolean':
      return { type: def.type, isRequired: true };
    case 'array':
      return { type: 'list', isRequired: true };
    case 'enum':
      return { type: 'string', isRequired: true, choices: Object.keys(def.entries) };
    default:
      return { type: 'string', isRequired: true };
  }
}
