import * as z from 'zod/mini';
import { clipBytes, fitLines, mention, someOf } from '../core/base/format';
import { toRepoPath } from '../core/base/paths';
import { framed, quoted, word } from '../core/base/safe-text';
import { KINDS, MEMORY_LIMITS } from '../core/memory/entries/format';
import type { Proposed } from '../core/memory/proposals';
import type { EntryLabel, Reference } from '../core/memory/read';
import { suggestCommand } from './context';
import { type Context, countUpTo, defineOperation } from './operation';

export const entryName = () => z.string().check(z.minLength(1), z.maxLength(1000));
const entryTitle = () => z.string().check(z.minLength(1), z.maxLength(MEMORY_LIMITS.titleLength));
const entryText = () => z.string().check(z.maxLength(MEMORY_LIMITS.entryBytes));
const entryKind = () => z.enum(KINDS);
const entryPaths = () => z.array(z.string()).check(z.maxLength(MEMORY_LIMITS.pathsPerEntry));

function storedPaths({ repo, cwd }: Context, typed: string[]): string[] {
  return [...new Set(typed.map((path) => toRepoPath(repo, cwd, path) || '.'))];
}

const MOST_TOOL_BYTES = 8000;

export const search = defineOperation({
  summary: 'Find entries by a question or by keywords.',
  input: z.strictObject({
    query: z.string().check(z.minLength(1), z.maxLength(MEMORY_LIMITS.queryLength)),
    limit: z.optional(countUpTo(MEMORY_LIMITS.hits)),
    kind: z.optional(entryKind()),
    typing: z.optional(z.boolean()),
  }),
  help: {
    query: 'Question or words',
    limit: 'Most hits',
    kind: 'Only entries of this kind',
    typing: 'The last word may be unfinished',
  },
  effect: 'read',
  cli: { positional: ['query'], flags: { typing: false } },
  tool: { omit: ['kind', 'typing'] },

  async run({ query, limit, kind, typing }, context) {
    const { searchMemory } = await import('../core/memory/search');
    const usual = context.surface === 'tool' ? 5 : 10;
    return searchMemory(context, query, { limit: limit ?? usual, kind, isTyping: typing });
  },

  render(hits, { surface }) {
    if (hits.length === 0) return 'No entry matches.';
    return fitLines(
      hits,
      surface === 'tool' ? MOST_TOOL_BYTES : Infinity,
      (hit) => (hit.snippet === '' ? headline(hit) : `${headline(hit)}\n${framed(hit.snippet)}`),
      (count) => `${count} more did not fit. Narrow the query.`,
    ).join('\n');
  },
});

const MOST_ENTRY_BYTES = 12_000;
const MOST_REFERENCES = 10;

export const get = defineOperation({
  summary: 'Show an entry with its version, links and backlinks.',
  input: z.strictObject({ id: entryName() }),
  help: { id: 'An id or title' },
  effect: 'read',
  cli: { positional: ['id'] },
  tool: {},

  async run({ id }, context) {
    return (await import('../core/memory/read')).getEntry(context, id);
  },

  render(entry, context) {
    const isTool = context.surface === 'tool';
    const text = isTool ? clipBytes(entry.text, MOST_ENTRY_BYTES) : entry.text;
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

export const add = defineOperation({
  summary: 'Record a lesson, rule or reason for those who come after you.',
  input: z.strictObject({
    title: entryTitle(),
    text: z.optional(entryText()),
    kind: z.optional(entryKind()),
    paths: z.optional(entryPaths()),
  }),
  help: {
    title: 'The point',
    text: 'In Markdown',
    kind: 'Default: lesson',
    paths: 'What it is about',
  },
  effect: 'write',
  cli: { positional: ['title'], flags: { paths: 'path' } },
  tool: {},

  async run({ title, text = '', kind = 'lesson', paths = [] }, context) {
    const { addOrPropose } = await import('../core/memory/change');
    return addOrPropose(context, context.caller, {
      title,
      text,
      kind,
      paths: storedPaths(context, paths),
    });
  },

  render(entry) {
    if ('proposal' in entry) return proposedText(entry);
    const duplicates = entry.duplicates.map((each) => `It may repeat ${headline(each)}.`);
    const isUnheard = entry.kind === 'rule' && entry.paths.length === 0;
    const hint = `Agents hear of a rule at its paths, and it has none: pair memory edit ${entry.id} --path .`;
    return [
      `Added ${headline(entry)}, version ${entry.version}.`,
      ...(isUnheard ? [hint] : []),
      ...duplicates,
    ].join('\n');
  },
});

export const edit = defineOperation({
  summary: 'Change an entry. An edit against an old version is refused.',
  input: z.strictObject({
    id: entryName(),
    version: z.optional(z.string()),
    title: z.optional(entryTitle()),
    text: z.optional(entryText()),
    append: z.optional(entryText()),
    kind: z.optional(entryKind()),
    paths: z.optional(entryPaths()),
  }),
  help: {
    id: 'An id or title',
    version: 'As get shows it',
    title: 'A new title',
    text: 'Replaces the text',
    append: 'Text to add',
    kind: 'A new kind',
    paths: 'Replaces the paths',
  },
  effect: 'write',
  cli: { positional: ['id'], flags: { paths: 'path' } },
  tool: { omit: ['append'] },

  async run({ id, paths, ...changes }, context) {
    const { editOrPropose } = await import('../core/memory/change');
    return editOrPropose(context, context.caller, id, {
      ...changes,
      paths: paths && storedPaths(context, paths),
    });
  },

  render: (entry) =>
    'proposal' in entry
      ? proposedText(entry)
      : `Saved ${headline(entry)}, version ${entry.version}.`,
});

export function proposedText({ proposal, title }: Proposed): string {
  return `Proposed to the person, as decision ${proposal}: ${quoted(title)}. Rules and the person's entries are theirs to change, so nothing is saved yet. Go on with your work: their answer comes as a message.`;
}

function named({ id, title }: Reference): string {
  return `${id} ${quoted(title)}`;
}

export function headline(entry: EntryLabel): string {
  const author = entry.author === undefined ? '' : ` by ${mention(entry.author)}`;
  const editors = entry.editedBy ? `, edited by ${someOf(entry.editedBy, 3)}` : '';
  const paths = entry.paths.length === 0 ? '' : `, on ${someOf(entry.paths, 3)}`;
  return `${named(entry)} (${entry.kind}${author}${editors}${paths})`;
}
