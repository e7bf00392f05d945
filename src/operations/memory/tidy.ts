import * as z from 'zod/mini';
import { PairError } from '../../core/errors';
import type { Proposal } from '../../core/memory/tidy';
import { requirePerson } from '../../core/participants/person-only';
import { someOf } from '../../core/text/format';
import { defineOperation } from '../operation';
import { suggestCommand } from '../suggest';

export const tidy = defineOperation({
  summary: 'Propose merging duplicates and archiving empty stubs. Nothing is deleted.',
  input: z.strictObject({ apply: z.optional(z.array(z.string())) }),
  help: { apply: 'Accept the proposal for this entry id, or all (the person only)' },
  effect: 'write',
  cli: {},

  async run({ apply }, context) {
    if (apply) requirePerson(context.caller, 'accept proposals');
    const [{ applyProposals }, { describeProposal, openProposals, raiseProposals }] =
      await Promise.all([
        import('../../core/memory/tidy'),
        import('../../core/memory/tidy-decisions'),
      ]);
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
