import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { DAY, duration, HOUR, MINUTE, mention, SECOND, someOf } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { sumOf } from '../core/base/lists';
import { oneLine, quoted } from '../core/base/safe-text';
import { currentJournal } from '../core/recording/record';
import { type LoggedTurn, loggedTurns } from '../core/work/check-log';
import { countUpTo, defineOperation, participantName, shortText } from './operation';
import { showCounts } from './work-text';

const DEFAULT_TURNS = 20;
const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

export const log = defineOperation({
  summary: 'List the turns, newest first: who, the prompt, files, checks and commits.',
  input: z.strictObject({
    by: z.optional(participantName()),
    since: z.optional(shortText()),
    limit: z.optional(countUpTo(LIMITS.eventsPerPage)),
  }),
  help: {
    by: "Only this author's turns",
    since: 'An age such as 30m, 2h or 1d, or a date such as 2027-01-31T09:00',
    limit: 'How many turns',
  },
  effect: 'read',
  cli: {},

  async run({ by, since, limit = DEFAULT_TURNS }, context) {
    const earliest = since === undefined ? 0 : timeOf(since, context.now());
    const turns = loggedTurns(await currentJournal(context)).filter(
      ({ author, time }) => (by === undefined || author === by) && time >= earliest,
    );
    return { turns: turns.slice(0, limit), hasMore: turns.length > limit };
  },

  render({ turns, hasMore }, context) {
    if (turns.length === 0) return 'No turns with changes.';
    const lines = turns.flatMap((turn) => describeTurn(turn, context.now()));
    return [...lines, ...(hasMore ? ['There are older ones: raise --limit.'] : [])].join('\n');
  },
});

function timeOf(typed: string, now: number): number {
  const [, amount, unit = ''] = /^(\d+) ?([smhd])$/.exec(typed) ?? [];
  // A date alone would be read as midnight in UTC, and not where the user is.
  const date = /^\d{4}-\d\d-\d\d$/.test(typed) ? `${typed}T00:00` : typed;
  const time = amount ? now - Number(amount) * (UNITS[unit] as number) : Date.parse(date);
  if (amount || (/^\d{4}-/.test(typed) && !Number.isNaN(time))) return time;
  throw new PairError(
    'usage',
    `${mention(typed)} is neither an age, such as 2h, nor a date, such as 2027-01-31.`,
  );
}

function describeTurn(turn: LoggedTurn, now: number): string[] {
  const { id, author, start, prompt, paths, uncommitted, checks, commits } = turn;
  const counts = {
    added: sumOf(uncommitted, ({ added }) => added),
    removed: sumOf(uncommitted, ({ removed }) => removed),
    isWhole: uncommitted.some(({ isWhole }) => isWhole),
  };
  const state =
    uncommitted.length > 0
      ? `uncommitted ${showCounts(counts)}`
      : commits.length > 0
        ? 'committed'
        : 'taken back';
  return [
    `turn ${id} by ${mention(author)}, ${duration(now - start)} ago${prompt ? `: ${quoted(prompt)}` : ''}`,
    `  ${someOf(paths)} (${state})`,
    ...checks
      .slice(-3)
      .map(
        ({ command, exitCode }) =>
          `  check ${exitCode === 0 ? 'passed' : 'failed'}: ${oneLine(command)}`,
      ),
    ...(commits.length > 0 ? [`  in ${someOf(commits.map((commit) => commit.slice(0, 7)))}`] : []),
  ];
}
