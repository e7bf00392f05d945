import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { clip, count, mention, someOf } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { oneLine } from '../core/base/safe-text';
import { assignUnknown } from '../core/work/assign';
import { commitWork } from '../core/work/commit';
import { type Restored, restoreWork } from '../core/work/restore';
import { startingOver } from '../core/work/rewrite';
import { undoWork } from '../core/work/undo';
import { countUpTo, defineOperation, participantName, pathList } from './operation';
import { workPath, workPaths } from './work-paths';
import { listCounts, shortList } from './work-text';

export const commit = defineOperation({
  summary: 'Commit only your own lines, even in a file that others have changed too.',
  input: z.strictObject({
    message: z.string().check(z.trim(), z.minLength(1), z.maxLength(4 * LIMITS.messageBytes)),
    paths: z.optional(pathList()),
    by: z.optional(participantName()),
  }),
  help: {
    message: 'The commit message',
    paths: 'Only these files or folders',
    by: "Commit this author's lines, or those of `unknown` (the person only)",
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },
  tool: { omit: ['by'] },

  run: ({ message, paths, by }, context) =>
    commitWork(context, context.caller, { message, by, paths: workPaths(context, paths) }),

  render({ commit: id, subject, files, overwritten }, context) {
    const lines = [`Committed ${id.slice(0, 7)}: ${oneLine(clip(subject, 200))}`];
    lines.push(...listCounts(files, context));
    if (overwritten.length > 0) {
      lines.push(`Lines that others have since changed in ${someOf(overwritten)} were left out.`);
    }
    return lines.join('\n');
  },
});

export const undo = defineOperation({
  summary: "Take back your own uncommitted lines, and keep everyone else's.",
  input: z.strictObject({ paths: z.optional(pathList()), by: z.optional(participantName()) }),
  help: {
    paths: 'Only these files or folders, with lines that are only inferred to be yours',
    by: "Undo this author's lines, or those of `unknown` (the person only)",
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },

  run({ paths = [], by }, context) {
    const request = { paths: paths.map((path) => workPath(context, path)), by };
    return startingOver(() => undoWork(context, context.caller, request));
  },

  render({ files, inferred, unrecorded }, context) {
    const lines =
      files.length > 0
        ? ['Undone. `pair restore <path>` brings it back.', ...listCounts(files, context)]
        : ['Nothing was undone.'];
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
  }),
  help: {
    paths: 'Files or folders',
    version: 'Make one file exactly this version (see pair history)',
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },

  async run({ paths, version }, context) {
    if (version !== undefined && paths.length > 1) {
      throw new PairError('usage', 'A version belongs to one file. Name only that file.');
    }
    const request = { paths: workPaths(context, paths), version };
    return { files: await restoreWork(context, context.caller, request) };
  },

  render({ files }, context) {
    const changed = files.filter(({ isChanged }) => isChanged).length;
    const headline = changed > 0 ? `Restored ${count(changed, 'file')}.` : 'Nothing to restore.';
    return [headline, ...shortList(files, context, describe)].join('\n');
  },
});

function describe({ path, version, isChanged, hadConflict }: Restored): string {
  if (!isChanged) return `${mention(path)} already got back the work of version ${version}`;
  const conflict = hadConflict
    ? '. Later changes to the same lines gave way: see pair history'
    : '';
  return `${mention(path)} from version ${version}${conflict}`;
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
