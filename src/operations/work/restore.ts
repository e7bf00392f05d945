import * as z from 'zod/mini';
import { PairError } from '../../core/errors';
import { count, mention } from '../../core/text/format';
import { type Restored, restoreWork } from '../../core/work/restore';
import { countUpTo, pathList } from '../fields';
import { defineOperation } from '../operation';
import { workPaths } from './fields';
import { listOf } from './text';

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
    return [headline, ...listOf(files, context, describe)].join('\n');
  },
});

function describe({ path, version, isChanged, hadConflict }: Restored): string {
  if (!isChanged) return `${mention(path)} already got back the work of version ${version}`;
  const conflict = hadConflict
    ? '. Later changes to the same lines gave way: see pair history'
    : '';
  return `${mention(path)} from version ${version}${conflict}`;
}
