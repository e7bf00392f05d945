import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { clip, mention, SECOND, someOf } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { toRepoPath } from '../core/base/paths';
import { adviseOnce } from '../core/messages/advice';
import { snapshotClaimed } from '../core/recording/claim-snapshots';
import { conflictError } from '../core/state/claims/obstacles';
import { claimablePaths } from '../core/team/claimable';
import { type ClaimOutcome, forceRelease, releaseClaims, takeClaim } from '../core/team/claims';
import { asTyped, suggestCommand } from './context';
import { type Context, defineOperation, pathList, seconds, shortText } from './operation';

const MOST_PATHS_IN_ADVICE = 8;

export const claim = defineOperation({
  summary: 'Claim files or folders before editing them: all of them, or none if any is held.',
  input: z.strictObject({
    paths: pathList().check(z.minLength(1)),
    note: z.optional(shortText()),
    wait: z.optional(seconds()),
  }),
  help: {
    paths: 'Files or folders, not patterns',
    note: 'What you are doing there',
    wait: 'Seconds to queue for held paths',
  },
  effect: 'write',
  cli: { positional: ['paths'] },
  tool: {},

  async run(input, context) {
    const paths = claimablePaths(context.repo, context.cwd, input.paths);
    const request = { paths, note: input.note?.trim() ?? '', waitMs: (input.wait ?? 0) * SECOND };
    const outcome = await takeClaim(context, context.caller, request);
    if (outcome.status !== 'granted') throw refusal(outcome, paths, context);
    await snapshotClaimed(context, paths, 'claim');
    const advice = await adviseOnce(context, outcome.agent, paths);
    return { agent: outcome.agent, claimed: paths, held: outcome.held, advice };
  },

  render({ agent, claimed, held, advice }) {
    const others = held.length - claimed.length;
    const rest = others > 0 ? ` You hold ${others} more.` : '';
    return `Claimed ${someOf(claimed, 10)} as ${mention(agent)}.${rest}${advice ? `\n${advice}` : ''}`;
  },
});

function refusal(
  outcome: Exclude<ClaimOutcome, { status: 'granted' }>,
  paths: string[],
  context: Context,
): PairError {
  const holder = clip(outcome.conflicts[0]?.holder ?? '', LIMITS.nameLength);
  const headlines = {
    refused: 'Nothing was claimed.',
    timeout: 'The wait ran out, and nothing was claimed.',
    deadlock: 'Nothing was claimed: waiting would never end.',
  };
  const advice =
    outcome.status === 'deadlock'
      ? deadlockAdvice(outcome.circle)
      : nextSteps(context, paths, holder);
  const wording = { headline: headlines[outcome.status], advice };
  return conflictError(outcome.status, wording, outcome.conflicts, context.now());
}

function deadlockAdvice(circle: string[]): string {
  const names = circle.map((name) => mention(name));
  return `Deadlock: ${names.join(' waits for ')}. Release what the others need, then claim again.`;
}

function nextSteps(context: Context, paths: string[], holder: string): string {
  if (context.surface === 'ui') return `Ask ${mention(holder)}, or use Release by Force.`;
  if (context.surface === 'tool') {
    return `Work on something else, claim again with wait, or ask with pair_say to ${mention(holder)}.`;
  }
  const typed = paths.map((path) => asTyped(context, path));
  const queue =
    paths.length <= MOST_PATHS_IN_ADVICE
      ? suggestCommand(context, ['claim', ...typed, '--wait', '120'])
      : 'the same command with --wait 120';
  const question = ['say', 'When will you be done?', '--kind', 'question', `--to=${holder}`];
  return `Work on something else, queue with: ${queue}\nor ask: ${suggestCommand(context, question)}`;
}

export const release = defineOperation({
  summary: 'Release your claims on the given paths and inside them, or all of your claims.',
  input: z.strictObject({
    paths: z.optional(pathList()),
    force: z.optional(z.boolean()),
    holders: z.optional(z.array(shortText())),
  }),
  help: {
    paths: 'Files or folders; none means all',
    force: "End anyone's claims on these paths (the person only)",
    holders: 'With force: end nothing if anyone but these holds the paths',
  },
  effect: 'write',
  cli: { positional: ['paths'] },
  tool: { omit: ['force', 'holders'] },

  async run({ paths: typed = [], force, holders }, context) {
    const paths = typed.map((path) => toRepoPath(context.repo, context.cwd, path));
    if (force && paths.length === 0) {
      throw new PairError('usage', 'Name the paths to release by force.');
    }
    const result = await (force
      ? forceRelease(context, context.caller, paths, holders)
      : releaseClaims(context, context.caller, paths.length > 0 ? paths : ['']));
    await snapshotClaimed(context, result.released, 'release');
    return result;
  },

  render({ released, held }) {
    const done = released.length > 0 ? `Released ${someOf(released, 10)}.` : 'Nothing to release.';
    return held.length > 0 ? `${done} You still hold ${someOf(held)}.` : done;
  },
});
