import * as z from 'zod/mini';
import { personOnlyError } from '../../core/participants/person-only';
import { connect } from '../../core/sync/connect';
import { exchange } from '../../core/sync/exchange';
import { syncStatus } from '../../core/sync/status';
import { defineOperation } from '../operation';
import { isInsideHost, mayPrompt } from './caller';
import { problemLines } from './text';

export const once = defineOperation({
  summary: "Exchange once with teammates' checkouts. See also: pair sync on|off|status.",
  input: z.strictObject({ restore: z.optional(z.boolean()) }),
  help: { restore: "Put this checkout's history back after someone else has written its ref" },
  effect: 'write',
  cli: {},

  async run({ restore }, context) {
    if (restore && isInsideHost(context)) throw personOnlyError('overwrite a ref on the remote');
    const { sent, received } = await exchange(context, {
      connect: (consent) => connect(context.repo, consent, mayPrompt(context)),
      isRestoring: restore,
    });
    return { ...syncStatus(context), sent, received };
  },

  render(result) {
    const sent = result.hasUnsent ? 'nothing' : result.sent;
    return [`Sent ${sent}, received ${result.received}.`, ...problemLines(result)].join('\n');
  },
  exitCode: ({ problem }) => (problem ? 1 : 0),
});
