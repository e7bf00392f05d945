import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { count, fitLines, mention } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { toRepoPath } from '../core/base/paths';
import { word } from '../core/base/safe-text';
import { type Diff, type FileStat, readDiff } from '../core/git/diff';
import { expandRevision } from '../core/git/revisions';
import { gitText } from '../core/git/run';
import { currentJournal } from '../core/recording/record';
import { readState } from '../core/state/update';
import { followGit } from '../core/work/branches/follow-git';
import { describeChanges } from '../core/work/obstacles';
import { patchOf } from '../core/work/patch';
import { type SelectionRequest, selectionFor } from '../core/work/selection';
import { Bytes } from './bytes';
import {
  type Context,
  countUpTo,
  defineOperation,
  participantName,
  pathList,
  turnName,
} from './operation';
import { turnNamed, workPaths } from './work-paths';

/** Hosts cut or file away a longer tool reply. */
const TOOL_DEFAULT_BYTES = 28_000;

export const diff = defineOperation({
  summary: 'Show uncommitted work (staged, unstaged and untracked), or a revision range.',
  input: z.strictObject({
    targets: z.optional(pathList()),
    paths: z.optional(pathList()),
    rev: z.optional(z.string().check(z.maxLength(LIMITS.pathLength))),
    staged: z.optional(z.boolean()),
    mine: z.optional(z.boolean()),
    by: z.optional(participantName()),
    turn: z.optional(turnName()),
    max_bytes: z.optional(countUpTo(LIMITS.diffBytes)),
  }),
  help: {
    targets: 'Perhaps a revision, then paths',
    paths: 'Only these files or folders',
    rev: 'A revision to compare with, or a range',
    staged: 'Only what is staged',
    mine: 'Only your own lines',
    by: "Only this author's lines",
    turn: 'Only this turn: its number, or last',
    max_bytes: 'Cut the patch at this size',
  },
  effect: 'read',
  cli: { positional: ['targets'], flags: { paths: false } },
  tool: { omit: ['targets'] },

  async run(input, context) {
    const isTool = context.surface === 'tool';
    const maxBytes = input.max_bytes ?? (isTool ? TOOL_DEFAULT_BYTES : LIMITS.diffBytes);
    const isSelection = input.mine || (input.by ?? input.turn) !== undefined;
    const read = isSelection ? readAuthorsDiff : readEveryonesDiff;
    const result = cutPatch(await read({ ...input, maxBytes }, context), maxBytes);
    if (result.isCut && context.surface === 'cli') context.warn(`Cut at ${maxBytes} bytes.`);
    return result;
  },

  render: (result, context) => renderPatch(result, context.surface),
  raw: ({ patch }) => patch.bytes,
});

interface Request {
  targets?: string[];
  paths?: string[];
  rev?: string;
  staged?: boolean;
  mine?: boolean;
  by?: string;
  turn?: string;
  maxBytes: number;
}

async function readEveryonesDiff(request: Request, context: Context): Promise<Diff> {
  const { targets = [], rev, staged = false, maxBytes } = request;
  const revision = rev || (await leadingRevision(targets, context));
  const typed = rev || revision === undefined ? targets : targets.slice(1);
  const paths = [...typed, ...(request.paths ?? [])].map(
    (path) => toRepoPath(context.repo, context.cwd, path) || '.',
  );
  return readDiff(context.repo, { revision, paths, staged, maxBytes, signal: context.signal });
}

async function readAuthorsDiff(request: Request, context: Context): Promise<Diff> {
  const { targets = [], paths = [], rev, staged, mine, by } = request;
  if (mine && by !== undefined) throw new PairError('usage', 'Choose one of mine and by.');
  if (rev || staged || (await leadingRevision(targets, context))) {
    const message = "An author's lines are always compared with HEAD. Give no revision or staged.";
    throw new PairError('usage', message);
  }
  return readSelection(context, {
    paths: workPaths(context, [...targets, ...paths]),
    by,
    turn: turnNamed(request.turn),
  });
}

/** As in git, the first argument is a revision unless it names a file. */
async function leadingRevision([first]: string[], context: Context): Promise<string | undefined> {
  if (first === undefined || existsSync(resolve(context.cwd, first))) return undefined;
  if (await expandRevision(context.repo, first)) return first;

  const path = toRepoPath(context.repo, context.cwd, first) || '.';
  const known = await Promise.all([
    gitText(context.repo, ['ls-files', '--', path]),
    gitText(context.repo, ['ls-tree', 'HEAD', '--', path], { allowExit: [128] }),
  ]);
  if (known.some(Boolean)) return undefined;
  throw new PairError('not-found', `${mention(first)} is neither a revision nor a path.`);
}

async function readSelection(context: Context, request: SelectionRequest): Promise<Diff> {
  await followGit(context);
  const journal = await currentJournal(context, request.paths);
  const patch = patchOf(
    journal,
    selectionFor(journal, readState(context), context.caller, request),
  );
  if (patch.dependencies.length > 0) {
    context.warn(
      `This patch does not lie on HEAD, but on other ${describeChanges(patch.dependencies)}.`,
    );
  }
  return patch;
}

const FILE_LIST_BYTES = 1500;

export interface ShownDiff {
  files: FileStat[];
  patch: Bytes;
  isCut: boolean;
}

/** Cuts at the end of a line. */
function cutPatch(diff: Diff, maxBytes: number): ShownDiff {
  const { files, patch } = diff;
  const isCut = diff.isCut || patch.length > maxBytes;
  const end = isCut ? patch.lastIndexOf('\n', maxBytes - 1) + 1 : patch.length;
  return { files, patch: new Bytes(patch.subarray(0, end)), isCut };
}

function renderPatch({ files, patch, isCut }: ShownDiff, surface: Context['surface']): string {
  if (files.length === 0) return 'No changes.';
  const text = patch.toSafeText();
  if (!isCut || surface === 'cli') return text;

  const toLine = ({ path, added, removed }: FileStat) =>
    `  ${word(path)} ${added === undefined ? 'binary' : `+${added} -${removed}`}`;
  return [
    text,
    `Cut here. Ask for fewer paths, or raise max_bytes. The diff has ${count(files.length, 'file')}:`,
    ...fitLines(files, FILE_LIST_BYTES, toLine, (left) => `  and ${left} more`),
  ].join('\n');
}
