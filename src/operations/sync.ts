import * as z from 'zod/mini';
import { duration } from '../core/base/format';
import { oneLine, word } from '../core/base/safe-text';
import { personOnlyError } from '../core/state/model/participant';
import { connect, exchange } from '../core/sync/exchange';
import { ALL_KINDS } from '../core/sync/kinds';
import { disclosureOf, propose } from '../core/sync/proposal';
import { type SyncStatus, syncStatus } from '../core/sync/status';
import { turnOff, turnOn } from '../core/sync/switch';
import { type Context, defineOperation } from './operation';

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

export const off = defineOperation({
  summary: 'Stop sending and receiving.',
  input: z.strictObject({}),
  help: {},
  effect: 'write',
  cli: {},

  async run(_input, context) {
    await turnOff(context);
    return syncStatus(context);
  },

  render: () => 'Sync is off. Nothing more leaves or arrives. What was pushed stays on the remote.',
});

export const status = defineOperation({
  summary: 'Show what is synced, with whom, and what stands in the way.',
  input: z.strictObject({}),
  help: {},
  effect: 'read',
  cli: {},
  run: async (_input, context) => syncStatus(context),
  render: (result, context) => statusText(result, context.now()),
});

function isInsideHost({ caller }: Context): boolean {
  return caller.session !== undefined || caller.isInHost === true;
}

/**
 * Only the person is prompted. An agent's shell may be a terminal too, but nobody would answer
 * there.
 */
function mayPrompt({ surface, caller }: Context): boolean {
  return surface === 'cli' && caller.isPerson === true;
}

/** Asks the person, if the call comes from their terminal. */
async function confirmAtTerminal(context: Context, text: string): Promise<boolean | undefined> {
  if (!mayPrompt(context)) return undefined;
  const { createInterface } = await import('node:readline');
  // Out of raw mode, the terminal itself edits the line and reports the end of input.
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  process.stderr.write(`${text}\n\n`);
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question('Turn sync on? [y/N] ', resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function statusText(status: SyncStatus, now: number): string {
  const { remote = '', address = '', person, kinds, lastExchange, peers } = status;
  if (!status.isOn) return 'Sync is off. To work with teammates through a git remote: pair sync on';
  const ago = (time: number) => `${duration(now - time)} ago`;
  const off = ALL_KINDS.filter((kind) => !kinds.includes(kind));
  const others = peers.map((peer) => peer.person).join(', ');
  return [
    `Sync is on, through ${word(remote)} (${oneLine(address)}). Participants here are name@${person} to others.`,
    `Sends: ${kinds.join(', ') || 'nothing'}.${off.length > 0 ? ` Keeps: ${off.join(', ')}.` : ''}`,
    peers.length > 0 ? `Other checkouts: ${others}.` : 'No other checkout has joined yet.',
    [
      lastExchange === undefined ? 'No exchange yet.' : `Last exchange ${ago(lastExchange)}.`,
      status.isInBackground
        ? 'It runs in the background.'
        : 'No editor or MCP server is syncing, so run pair sync to exchange.',
    ].join(' '),
    ...problemLines(status),
  ].join('\n');
}

function problemLines({ problem, hasUnsent, peers }: SyncStatus): string[] {
  return [
    ...(problem ? [`Problem: ${oneLine(problem.message)}`] : []),
    ...(problem && hasUnsent
      ? ['What is not sent yet is kept, and goes with a later exchange.']
      : []),
    ...peers.flatMap((peer) =>
      peer.problem ? `Problem with ${peer.person}: ${peer.problem}` : [],
    ),
  ];
}
