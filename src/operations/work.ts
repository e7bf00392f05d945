import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { clip, count, mention, someOf } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { oneLine } from '../core/base/safe-text';
import { adoptWork, assignUnknown } from '../core/work/assign';
import { commitWork } from '../core/work/branches/commit';
import { followGit } from '../core/work/branches/follow-git';
import { describeChanges } from '../core/work/obstacles';
import { describeUnconfirmed } from '../core/work/plan-commit';
import { type Restored, restoreWork } from '../core/work/restore';
import { startingOver } from '../core/work/rewrite';
import { undoWork } from '../core/work/undo';
import { branchRemarks } from './branch-text';
import { countUpTo, defineOperation, participantName, pathList, turnName } from './operation';
import { turnNamed, workPath, workPaths } from './work-paths';
import { listCounts, shortList, showLoss } from './work-text';

export const commit = defineOperation({
  summary: 'Commit only your own lines, even in a shared file.',
  input: z.strictObject({
    message: z.optional(
      z.string().check(z.trim(), z.minLength(1), z.maxLength(4 * LIMITS.messageBytes)),
    ),
    paths: z.optional(pathList()),
    by: z.optional(participantName()),
    turn: z.optional(turnName()),
    confirm: z.optional(pathList()),
    amend: z.optional(z.boolean()),
    anyway: z.optional(z.boolean()),
  }),
  help: {
    message: 'The commit message',
    paths: 'Only these files or folders',
    by: 'Commit the lines of these authors, as in `a,unknown`. An agent needs their leave',
    turn: 'Only this turn: its number, or last',
    confirm: 'Files that your commands changed',
    amend: 'Change your last commit',
    anyway: "Even if it uses a peer's uncommitted name",
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },
  tool: { omit: ['by'] },

  run: ({ paths, turn, confirm = [], ...rest }, context) =>
    commitWork(context, context.caller, {
      ...rest,
      paths: workPaths(context, paths),
      turn: turnNamed(turn),
      confirm: confirm.map((path) => workPath(context, path)),
    }),

  render(done, context) {
    const { commit: id, subject, files, overwritten, unconfirmed, allowed, failedCheck } = done;
    const remarks = [
      allowed.length > 0 && `It holds the ${describeChanges(allowed)} too, as allowed.`,
      overwritten.length > 0 &&
        `Others have since changed some of these lines in ${someOf(overwritten)}. Their changes are still uncommitted.`,
      unconfirmed.length > 0 && describeUnconfirmed(unconfirmed),
      failedCheck && `The last check of these very lines failed: ${oneLine(failedCheck.command)}`,
      ...branchRemarks(done),
    ];
    const where = done.branch ? ` on ${mention(done.branch.name)}` : '';
    const verb = done.amends ? 'Amended as' : 'Committed';
    const headline = `${verb} ${id.slice(0, 7)}${where}: ${oneLine(clip(subject, 200))}`;
    return [headline, ...listCounts(files, context), ...remarks.filter(Boolean)].join('\n');
  },
});

export const undo = defineOperation({
  summary: "Take back your own uncommitted lines, and keep everyone else's.",
  input: z.strictObject({
    paths: z.optional(pathList()),
    by: z.optional(participantName()),
    turn: z.optional(turnName()),
    anyway: z.optional(z.boolean()),
  }),
  help: {
    paths: 'Only these files or folders, with lines that are only inferred to be yours',
    by: 'Undo the lines of these authors, as in `a,unknown` (the person only)',
    turn: 'Only this turn: its number, or last',
    anyway: 'Even if a peer uses a name that these lines define',
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },

  async run({ paths = [], turn, ...rest }, context) {
    await followGit(context);
    const request = {
      ...rest,
      paths: paths.map((path) => workPath(context, path)),
      turn: turnNamed(turn),
    };
    return startingOver(() => undoWork(context, context.caller, request));
  },

  render({ files, inferred, unrecorded, committed }, context) {
    const lines =
      files.length > 0
        ? ['Undone. `pair restore <path>` brings it back.', ...listCounts(files, context)]
        : ['Nothing was undone.'];
    if (files.length === 0 && committed.length > 0) {
      lines.push(
        `The changes in ${someOf(committed)} are committed to a branch. To take that out of the working tree: pair park`,
      );
    }
    if (inferred.length > 0) {
      lines.push(
        `The author of changes in ${someOf(inferred)} is only inferred. Name the paths to undo those.`,
      );
    }
    if (unrecorded.length > 0) {
      lines.push(`Too large to record, and so left alone: ${someOf(unrecorded)}. Use git for it.`);
    }
    return lines.join('\n');
  },
});

export const restore = defineOperation({
  summary: 'Bring back the work most recently lost from a file or folder.',
  input: z.strictObject({
    paths: pathList().check(z.minLength(1)),
    version: z.optional(countUpTo(Number.MAX_SAFE_INTEGER)),
    by: z.optional(participantName()),
    until: z.optional(z.number()),
  }),
  help: {
    paths: 'Files or folders',
    version: 'Make one file exactly this version (see pair history)',
    by: "Only this author's work, even if it was changed on purpose",
    until: 'Pass over losses after this time',
  },
  effect: 'destructive',
  cli: { positional: ['paths'], flags: { until: false } },

  run({ paths, version, by, until }, context) {
    if (version !== undefined && (paths.length > 1 || by !== undefined)) {
      throw new PairError(
        'usage',
        'A version is one whole file. Name only that file, and no author.',
      );
    }
    const request = { paths: workPaths(context, paths), version, by, until };
    return restoreWork(context, context.caller, request);
  },

  render({ files, failures }, context) {
    const changed = files.filter(({ isChanged }) => isChanged).length;
    const headline = changed > 0 ? `Restored ${count(changed, 'file')}.` : 'Nothing to restore.';
    const left =
      failures.length > 0 ? ['Not restored:', ...shortList(failures, context, String)] : [];
    return [headline, ...shortList(files, context, describe), ...left].join('\n');
  },
  exitCode: ({ failures }) => Number(failures.length > 0),
});

function describe(restored: Restored): string {
  const { path, version, isChanged, isWhole, hadConflict, replaced, hasMore } = restored;
  if (!isChanged && isWhole) return `${mention(path)} is the same as version ${version}`;
  if (!isChanged) {
    return `${mention(path)} has the work of version ${version} already, or later edits in its place. To drop those, add --version ${version}`;
  }
  const remarks = [
    `${mention(path)} from version ${version}`,
    replaced.length > 0 && `That ${replaced.map(showLoss).join(' and ')}: see pair history`,
    hadConflict && 'Lines that were edited since stay as they are',
    hasMore && 'It has an earlier loss too: restore it again for that',
  ];
  return remarks.filter(Boolean).join('. ');
}

export const assign = defineOperation({
  summary: 'Make changes of unknown author the work of a participant (the person only).',
  input: z.strictObject({ to: participantName(), paths: z.optional(pathList()) }),
  help: { to: "The participant's name", paths: 'Only these files or folders' },
  effect: 'write',

  async run({ to, paths }, context) {
    const request = { author: to, paths: workPaths(context, paths) };
    return { to, files: await assignUnknown(context, context.caller, request) };
  },

  render: ({ to, files }) =>
    files.length > 0 ? `Assigned ${someOf(files)} to ${mention(to)}.` : 'Nothing to assign.',
});

export const adopt = defineOperation({
  summary: 'Take over the uncommitted work of an author who is gone.',
  input: z.strictObject({ author: participantName(), paths: z.optional(pathList()) }),
  help: {
    author: "The author's name, or `unknown`",
    paths: 'Only these files or folders, with the changes of unknown author there',
  },
  effect: 'write',
  cli: { positional: ['author', 'paths'] },

  async run({ author, paths = [] }, context) {
    const request = { author, paths: paths.map((path) => workPath(context, path)) };
    return { author, ...(await startingOver(() => adoptWork(context, context.caller, request))) };
  },

  render({ author, files, branch }) {
    const lines = [
      files.length > 0 && `The work of ${mention(author)} in ${someOf(files)} is yours now.`,
      branch && `Your commits now go to ${mention(branch)}.`,
    ].filter(Boolean);
    return (
      lines.join('\n') || `Nothing to adopt: ${mention(author)} has no uncommitted changes there.`
    );
  },
});
