import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { PairError } from '../core/errors';
import { type Diff, readDiff } from '../core/git/diff';
import { expandRevision } from '../core/git/revisions';
import { gitText } from '../core/git/run';
import { LIMITS } from '../core/limits';
import { toRepoPath } from '../core/repo/paths';
import { mention } from '../core/text/format';
import { cutPatch, renderPatch } from './diff-text';
import { countUpTo, participantName, pathList } from './fields';
import { type Context, defineOperation } from './operation';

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
    max_bytes: z.optional(countUpTo(LIMITS.diffBytes)),
  }),
  help: {
    targets: 'Perhaps a revision, then paths',
    paths: 'Only these files or folders',
    rev: 'A revision to compare with, or a range',
    staged: 'Only what is staged',
    mine: 'Only your own lines',
    by: "Only this author's lines",
    max_bytes: 'Cut the patch at this size',
  },
  effect: 'read',
  cli: { positional: ['targets'], flags: { paths: false } },
  tool: { omit: ['targets'] },

  async run(input, context) {
    const isTool = context.surface === 'tool';
    const maxBytes = input.max_bytes ?? (isTool ? TOOL_DEFAULT_BYTES : LIMITS.diffBytes);
    const read = input.mine || input.by !== undefined ? readAuthorsDiff : readEveryonesDiff;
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
  return (await import('./work/own-diff')).readOwnDiff(context, [...targets, ...paths], by);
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
