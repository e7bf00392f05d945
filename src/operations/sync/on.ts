import * as z from 'zod/mini';
import { personOnlyError } from '../../core/participants/person-only';
import { connect } from '../../core/sync/connect';
import { exchange } from '../../core/sync/exchange';
import { disclosureOf, propose } from '../../core/sync/proposal';
import { syncStatus } from '../../core/sync/status';
import { turnOn } from '../../core/sync/switch';
import { defineOperation } from '../operation';
import { confirmAtTerminal, isInsideHost, mayPrompt } from './caller';
import { statusText } from './text';

const flag = z.optional(z.boolean());

export const on = defineOperation({
  summary: 'Turn sync on, or change what it sends, after showing what will leave the machine.',
  input: z.strictObject({
    remote: z.optional(z.string()),
    name: z.optional(z.string()),
    yes: flag,
    messages: flag,
    attachments: flag,
    tasks: flag,
    claims: flag,
    diffs: flag,
    memory: flag,
  }),
  help: {
    remote: 'A remote of this checkout. Default: origin',
    name: 'What follows the @ in names from here. Default: the first word of user.name',
    yes: "Confirm without a terminal. Refused inside an agent's host",
    messages: 'Send messages. To keep them: --messages=false',
    attachments: 'Send attached files. To keep them: --attachments=false',
    tasks: 'Send tasks and reviews. To keep them: --tasks=false',
    claims: 'Send claims and who is here. To keep them: --claims=false',
    diffs: "Also send reviews' frozen diffs",
    memory: 'Also exchange memory entries',
  },
  effect: 'write',
  cli: { positional: ['remote'] },

  async run({ yes, ...wishes }, context) {
    if (isInsideHost(context)) throw personOnlyError('turn sync on');
    const { repo } = context;
    const proposal = await propose(repo, wishes);
    const disclosure = disclosureOf(proposal);
    const answer =
      yes || proposal.isAgreed ? undefined : await confirmAtTerminal(context, disclosure);
    const isConfirmed = answer ?? (yes || proposal.isAgreed);
    if (isConfirmed) {
      await turnOn(context, proposal, mayPrompt(context));
      await exchange(context, { connect: (consent) => connect(repo, consent, mayPrompt(context)) });
    }
    const isKnown = proposal.isAgreed || answer !== undefined;
    const status = syncStatus(context);
    return { isConfirmed, disclosure, isKnown, remotes: proposal.remotes, status };
  },

  render({ isConfirmed, disclosure, isKnown, status }, context) {
    const refusal = `Nothing was changed.${isKnown ? '' : ' To confirm, add --yes.'}`;
    const outcome = isConfirmed ? statusText(status, context.now()) : refusal;
    return isKnown ? outcome : `${disclosure}\n\n${outcome}`;
  },
  exitCode: ({ isConfirmed }) => (isConfirmed ? 0 : 1),
});
