import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { SECOND, someOf } from '../core/base/format';
import { groupBy } from '../core/base/lists';
import { resolveFolder } from '../core/base/repo';
import { oneLine, word } from '../core/base/safe-text';
import type { ImportReport } from '../core/memory/import';
import type { Proposal } from '../core/memory/tidy';
import { requirePerson } from '../core/state/model/participant';
import { suggestCommand } from './context';
import { entryName, headline, proposedText } from './memory';
import { type Context, defineOperation } from './operation';

/** Fewer are done before anyone wonders. */
const FEWEST_FOR_PROGRESS = 100;

export const importNotes = defineOperation({
  summary: 'Copy the notes of an Obsidian vault or any Markdown folder into memory.',
  input: z.strictObject({ folder: z.string().check(z.minLength(1)) }),
  help: { folder: 'It is only read. Import it again to take in its changes' },
  effect: 'write',
  cli: { positional: ['folder'] },

  async run({ folder }, context) {
    const { importFolder } = await import('../core/memory/import');
    return importFolder(
      context,
      resolveFolder(folder, context.cwd),
      progressOf(context),
      context.caller.isPerson,
    );
  },

  render({ added, updated, unchanged, skipped }) {
    const summary = `Imported: ${added} added, ${updated} updated, ${unchanged} unchanged, ${skipped.length} skipped.`;
    return [summary, ...skippedLines(skipped)].join('\n');
  },
});

function progressOf(context: Context): (done: number, total: number) => void {
  let shownAt = 0;
  return (done, total) => {
    const isDue = done === total || context.now() - shownAt >= SECOND;
    if (total < FEWEST_FOR_PROGRESS || !isDue) return;
    shownAt = context.now();
    context.warn(
      done === total ? `Read ${total} files. Indexing…` : `Read ${done} of ${total} files…`,
    );
  };
}

function skippedLines(skipped: ImportReport['skipped']): string[] {
  return Array.from(
    groupBy(skipped, ({ reason }) => reason),
    ([reason, files]) => {
      const names = files.map(({ name }) => name);
      return `Skipped, ${oneLine(reason)}: ${someOf(names, 10)}`;
    },
  );
}

export const index = defineOperation({
  summary: 'Bring the index up to date now, and show where entries are kept.',
  input: z.strictObject({}),
  help: {},
  effect: 'write',
  cli: {},

  async run(_input, context) {
    const [{ vectorsFor }, { openMemory }] = await Promise.all([
      import('../core/memory/search'),
      import('../core/memory/open'),
    ]);
    const memory = await openMemory(context);
    await vectorsFor(memory);
    const { live, files } = memory.catalog;
    const skipped = files.flatMap(({ name, problem }) =>
      problem ? { name, reason: problem } : [],
    );
    return { entries: live.length, folder: memory.folders.home, skipped };
  },

  render({ entries, folder, skipped }) {
    return [`Entries: ${entries}. New ones go to ${word(folder)}.`, ...skippedLines(skipped)].join(
      '\n',
    );
  },
});

export const tidy = defineOperation({
  summary: 'Propose merging duplicates and archiving empty stubs. Nothing is deleted.',
  input: z.strictObject({ apply: z.optional(z.array(z.string())) }),
  help: { apply: 'Accept the proposal for this entry id, or all (the person only)' },
  effect: 'write',
  cli: {},

  async run({ apply }, context) {
    if (apply) requirePerson(context.caller, 'accept proposals');
    const { applyProposals, describeProposal, openProposals, raiseProposals } = await import(
      '../core/memory/tidy'
    );
    const all = await openProposals(context);
    const applied = new Set(chosen(all, apply ?? []));
    if (applied.size > 0) await applyProposals(context, [...applied]);
    const proposals = all.filter((each) => !applied.has(each));
    await raiseProposals(context, proposals);

    const described = (each: Proposal) => ({ ...each, text: describeProposal(each) });
    return { proposals: proposals.map(described), applied: Array.from(applied, described) };
  },

  render({ proposals, applied }, context) {
    if (applied.length > 0) {
      const undo = (id: string) => suggestCommand(context, ['memory', 'restore', id]);
      return applied
        .map(({ text, entry }) => `Done: ${text}. To reverse: ${undo(entry.id)}`)
        .join('\n');
    }
    if (proposals.length === 0) return 'Nothing to tidy.';
    return [
      ...proposals.map(({ text }) => `Proposed: ${text}.`),
      'The person answers with pair decide, or accepts all with pair memory tidy --apply all.',
    ].join('\n');
  },
});

function chosen(proposals: Proposal[], ids: string[]): Proposal[] {
  if (ids.includes('all')) return proposals;
  const unknown = ids.filter((id) => !proposals.some(({ entry }) => entry.id === id));
  if (unknown.length > 0)
    throw new PairError('not-found', `Nothing is proposed for ${someOf(unknown)}.`);
  return proposals.filter(({ entry }) => ids.includes(entry.id));
}

function archiving(summary: string, isArchived: boolean) {
  return defineOperation({
    summary,
    input: z.strictObject({ id: entryName() }),
    help: { id: 'An id or title' },
    effect: 'write',
    cli: { positional: ['id'] },

    async run({ id }, context) {
      const { editOrPropose } = await import('../core/memory/change');
      return editOrPropose(context, context.caller, id, { isArchived });
    },

    render(entry, context) {
      if ('proposal' in entry) return proposedText(entry);
      if (!isArchived) return `Restored ${headline(entry)}.`;
      const undo = suggestCommand(context, ['memory', 'restore', entry.id]);
      return `Archived ${headline(entry)}. To reverse: ${undo}`;
    },
  });
}

export const archive = archiving(
  'Put an entry away, so that agents neither find nor hear of it.',
  true,
);
export const restore = archiving('Bring back an entry that was merged or archived.', false);
