import * as z from 'zod/mini';
import type { Reference } from '../../core/memory/read';
import { clipBytes } from '../../core/text/fit';
import { framed, word } from '../../core/text/safe';
import { defineOperation } from '../operation';
import { suggestCommand } from '../suggest';
import { entryName } from './fields';
import { headline, named } from './text';

const MOST_TOOL_BYTES = 12_000;
const MOST_REFERENCES = 10;

export const get = defineOperation({
  summary: 'Show an entry with its version, links and backlinks.',
  input: z.strictObject({ id: entryName() }),
  help: { id: 'An id or title' },
  effect: 'read',
  cli: { positional: ['id'] },
  tool: {},

  async run({ id }, context) {
    return (await import('../../core/memory/read')).getEntry(context, id);
  },

  render(entry, context) {
    const isTool = context.surface === 'tool';
    const text = isTool ? clipBytes(entry.text, MOST_TOOL_BYTES) : entry.text;
    const whole = suggestCommand(context, ['memory', 'get', entry.id]);
    return [
      headline(entry),
      `Version ${entry.version}${isTool ? '' : `, in ${word(entry.file)}`}`,
      entry.supersededBy && `Superseded by ${word(entry.supersededBy)}.`,
      text && framed(text),
      text !== entry.text && `The text was cut, so do not replace it. For all of it: ${whole}`,
      referenceLine('Links to', entry.links),
      referenceLine('Linked from', entry.backlinks),
      referenceLine('Supersedes', entry.supersedes),
    ]
      .filter(Boolean)
      .join('\n');
  },
});

function referenceLine(label: string, references: Reference[]): string {
  if (references.length === 0) return '';
  const rest = references.length - MOST_REFERENCES;
  const shown = references.slice(0, MOST_REFERENCES).map(named).join(', ');
  return `${label} ${shown}${rest > 0 ? ` and ${rest} more` : ''}`;
}
