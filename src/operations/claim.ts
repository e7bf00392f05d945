import * as z from 'zod/mini';
import { claimablePaths } from '../core/claims/claimable';
import { conflictError } from '../core/claims/refusal';
import { type ClaimOutcome, takeClaim } from '../core/claims/take';
import { adviseOnce } from '../core/delivery/advice';
import type { PairError } from '../core/errors';
import { snapshotClaimed } from '../core/journal/claim-snapshots';
import { LIMITS } from '../core/limits';
import { clip, mention, SECOND, someOf } from '../core/text/format';
import { pathList, seconds, shortText } from './fields';
import { type Context, defineOperation } from './operation';
import { asTyped, suggestCommand } from './suggest';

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
  if (context.surface === 'ui') return `Ask ${mention(holder)}, or use Force Release.`;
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
