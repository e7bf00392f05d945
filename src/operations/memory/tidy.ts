import * as z from 'zod/mini';
import { PairError } from '../../core/errors';
import type { Proposal } from '../../core/memory/tidy';
import { someOf } from '../../core/text/format';
import { type Context, defineOperation } from '../operation';
import { suggestCommand } from '../suggest';
import { named } from './text';

export const tidy = defineOperation({
  summary: 'Propose merging duplicates and archiving empty stubs. Nothing is deleted.',
  input: z.strictObject({ apply: z.optional(z.array(z.string())) }),
  help: { apply: 'Accept the proposal for this entry id, or all (the person only)' },
  effect: 'write',
  cli: {},

  async run({ apply }, context) {
    const { applyProposals, proposeTidying } = await import('../../core/memory/tidy');
    const proposals = await proposeTidying(context);
    if (apply === undefined) return { proposals, applied: [] };
    const applied = chosen(proposals, apply, context);
    await applyProposals(context, applied);
    return { proposals: proposals.filter((each) => !applied.includes(each)), applied };
  },

  render({ proposals, applied }, context) {
    const command = (...args: string[]) => suggestCommand(context, ['memory', ...args]);
    if (applied.length > 0) {
      const undo = ({ entry }: Proposal) => command('restore', entry.id);
      return applied.map((each) => `Done: ${describe(each)}. To reverse: ${undo(each)}`).join('\n');
    }
    if (proposals.length === 0) return 'Nothing to tidy.';
    const lines = proposals.map((each) => `Proposed: ${describe(each)}.`);
    return [...lines, 'The person accepts with: pair memory tidy --apply <first id, or all>'].join(
      '\n',
    );
  },
});

function chosen(proposals: Proposal[], ids: string[], { caller }: Context): Proposal[] {
  if (!caller.isPerson) {
    throw new PairError(
      'refused',
      'Only the person accepts proposals, at a terminal or in the editor.',
    );
  }
  if (ids.includes('all')) return proposals;
  const unknown = ids.filter((id) => !proposals.some(({ entry }) => entry.id === id));
  if (unknown.length > 0)
    throw new PairError('not-found', `Nothing is proposed for ${someOf(unknown)}.`);
  return proposals.filter(({ entry }) => ids.includes(entry.id));
}

function describe(proposal: Proposal): string {
  if (proposal.action === 'archive') return `archive the empty ${named(proposal.entry)}`;
  const alike = Math.round(proposal.similarity * 100);
  return `merge ${named(proposal.entry)} into ${named(proposal.into)} (${alike}% alike)`;
}
