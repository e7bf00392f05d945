import * as z from 'zod/mini';
import * as claims from '../core/claims/release';
import { PairError } from '../core/errors';
import { snapshotClaimed } from '../core/journal/claim-snapshots';
import { toRepoPath } from '../core/repo/paths';
import { someOf } from '../core/text/format';
import { pathList } from './fields';
import { defineOperation } from './operation';

export const release = defineOperation({
  summary: 'Release your claims on the given paths and inside them, or all of your claims.',
  input: z.strictObject({
    paths: z.optional(pathList()),
    force: z.optional(z.boolean()),
  }),
  help: {
    paths: 'Files or folders; none means all',
    force: "End anyone's claims on these paths (the person only)",
  },
  effect: 'write',
  cli: { positional: ['paths'] },
  tool: { omit: ['force'] },

  async run({ paths: typed = [], force }, context) {
    const paths = typed.map((path) => toRepoPath(context.repo, context.cwd, path));
    if (force && paths.length === 0) {
      throw new PairError('usage', 'Name the paths to release by force.');
    }
    const end = force ? claims.forceRelease : claims.release;
    const result = await end(context, context.caller, paths.length > 0 ? paths : ['']);
    await snapshotClaimed(context, result.released, 'release');
    return result;
  },

  render({ released, held }) {
    const done = released.length > 0 ? `Released ${someOf(released, 10)}.` : 'Nothing to release.';
    return held.length > 0 ? `${done} You still hold ${someOf(held)}.` : done;
  },
});
