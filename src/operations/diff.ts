import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { PairError } from '../core/errors';
import { readDiff } from '../core/git/diff';
import { expandRevision } from '../core/git/revisions';
import { gitText } from '../core/git/run';
import { LIMITS } from '../core/limits';
import { toRepoPath } from '../core/repo/paths';
import { someOf } from '../core/text/format';
import { cutPatch, renderPatch } from './diff-text';
import { countUpTo, pathList } from './fields';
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
    max_bytes: z.optional(countUpTo(LIMITS.diffBytes)),
  }),
  help: {
    targets: 'Perhaps a revision, then paths',
    paths: 'Only these files or folders',
    rev: 'A revision to compare with, or a range',
    staged: 'Only what is staged',
    max_bytes: 'Cut the patch at this size',
  },
  effect: 'read',
  cli: { positional: ['targets'], flags: { paths: false } },
  tool: { omit: ['targets'] },

  async run(input, context) {
    const { targets = [], staged = false } = input;
    const revision = input.rev || (await leadingRevision(targets, context));
    const typed = input.rev || revision === undefined ? targets : targets.slice(1);
    const paths = [...typed, ...(input.paths ?? [])].map(
      (path) => toRepoPath(context.repo, context.cwd, path) || '.',
    );
    const isTool = context.surface === 'tool';
    const maxBytes = input.max_bytes ?? (isTool ? TOOL_DEFAULT_BYTES : LIMITS.diffBytes);

    const query = { revision, paths, staged, maxBytes, signal: context.signal };
    const result = cutPatch(await readDiff(context.repo, query), maxBytes);
    if (result.isCut && context.surface === 'cli') context.warn(`Cut at ${maxBytes} bytes.`);
    return result;
  },

  render: (result, context) => renderPatch(result, context.surface),
  raw: ({ patch }) => patch.bytes,
});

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
  throw new PairError('not-found', `${someOf([first])} is neither a revision nor a path.`);
}
