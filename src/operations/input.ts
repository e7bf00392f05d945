import type * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { someOf } from '../core/base/format';

const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

/** The validated input. `label` gives a field the name that the caller knows it by. */
export function parseInput<Input extends z.ZodMiniObject>(
  schema: Input,
  input: unknown,
  label = (field: string) => field,
): z.output<Input> {
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (!issue) throw new PairError('usage', 'The input is not valid.');
  const subject = issue.path.length > 0 ? label(String(issue.path[0])) : 'The input';
  const isOverLimit = issue.code === 'too_big' && issue.origin in UNITS;
  throw new PairError(
    isOverLimit ? 'limit' : 'usage',
    `${subject} ${describeIssue(issue, Object.keys(schema.shape))}.`,
  );
}

function describeIssue(issue: z.core.$ZodIssue, fields: string[]): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing';
      return `must be ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}`.replace(
        /\bint$/,
        'integer',
      );
    case 'invalid_value':
      return `${issue.input === undefined ? 'is missing, and ' : ''}must be one of ${issue.values.join(', ')}`;
    case 'too_big':
      return `is over the limit of ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
    case 'too_small':
      return issue.origin in UNITS ? 'is empty' : `must be at least ${issue.minimum}`;
    case 'invalid_format':
      return `must be ${issue.message}`;
    case 'unrecognized_keys':
      return `has no field called ${someOf(issue.keys)}. It takes ${fields.join(', ') || 'none'}`;
    default:
      return 'is not valid';
  }
}
