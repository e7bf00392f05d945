import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { count, mention } from '../core/base/format';
import { toRepoPath } from '../core/base/paths';
import { checkFingerprint, recordCheck } from '../core/team/tasks';
import { followGit } from '../core/work/branches/follow-git';
import { checkWork } from '../core/work/check/check';
import { showAuthor } from '../core/work/selection';
import { defineOperation, participantName, pathList, turnName } from './operation';
import { turnNamed } from './work-paths';

export const check = defineOperation({
  summary:
    'Run a command on HEAD, or your branch, plus only your own lines, in a copy outside the checkout.',
  input: z.strictObject({
    command: pathList().check(z.minLength(1)),
    by: z.optional(participantName()),
    turn: z.optional(turnName()),
  }),
  help: {
    command: 'The command and its arguments, after --',
    by: "Check this author's lines",
    turn: 'Only this turn: its number, or last',
  },
  effect: 'destructive',
  cli: { positional: ['command'] },

  async run({ command, by, turn }, context) {
    // Anywhere else, the command would run outside the caller's sandbox and permission rules.
    if (context.surface !== 'cli') throw new PairError('refused', 'Run pair check in a shell.');
    await followGit(context);
    const folder = toRepoPath(context.repo, context.cwd, '.');
    const fingerprint =
      (by ?? turn) === undefined ? await checkFingerprint(context, context.caller) : undefined;
    const output = context.isJson ? 'stderr' : 'stdout';
    const request = { command, folder, by, turn: turnNamed(turn), output } as const;
    const checked = await checkWork(context, context.caller, request);
    await recordCheck(context, context.caller, checked, fingerprint);
    return checked;
  },

  render({ exitCode, author, branch, files }) {
    const where = branch === undefined ? 'HEAD' : mention(branch);
    const outcome = exitCode === 0 ? 'Passed' : `Failed with exit code ${exitCode}`;
    const whose = showAuthor(author);
    return files.length === 0
      ? `${outcome} on ${where} alone: ${whose} has no uncommitted lines.`
      : `${outcome} on ${where} plus the lines of ${whose} in ${count(files.length, 'file')}.`;
  },
  exitCode: ({ exitCode }) => exitCode,
});
