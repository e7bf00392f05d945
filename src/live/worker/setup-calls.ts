import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PairError } from '../../core/base/errors';
import { someOf } from '../../core/base/format';
import type { Repo } from '../../core/base/repo';
import { readBranches } from '../../core/journal/branches';
import { format1Folder, journalFolder } from '../../core/journal/journal';
import { updateState } from '../../core/state/update';
import { createFile } from '../../core/store/files';
import { hasPairFolder, pairFolder, STOPPED_FILE } from '../../core/store/folders';
import type { SetupOptions } from '../../hosts/setup/apply';
import type { Context } from '../../operations/operation';
import { stopRecorder } from './recorder';

const setup = () => import('../../hosts/setup/setup');

export const SETUP_CALLS = {
  planSetup: async ({ repo }: Context, options: SetupOptions) =>
    (await setup()).planSetup(repo, options),
  diagnose: async (context: Context, isInTerminals?: boolean) =>
    (await setup()).diagnose(context, { isInTerminals }),
  journalFolder: ({ repo }: Context) => journalFolder(repo),

  /** From then on Pair is in use here, so the person's edits are theirs before any agent comes. */
  async applySetup(context: Context, options: SetupOptions) {
    const report = await (await setup()).applySetup(context.repo, options);
    await updateState(context, () => {});
    return report;
  },

  /** Also ends the recording by every window, until the next setup. */
  async removeSetup(context: Context, { deletesStored }: { deletesStored: boolean }) {
    const { repo } = context;
    if (deletesStored) refuseWhileParked(repo);
    const report = await (await setup()).applySetup(repo, { isRemoval: true });
    // A recording that is under way would write its folder again.
    await stopRecorder(context);
    if (hasPairFolder(repo)) createFile(join(pairFolder(repo), STOPPED_FILE), '');
    // Memory stays, since people wrote it and nothing could make it again.
    const stored = [pairFolder(repo), journalFolder(repo), format1Folder(repo)];
    for (const folder of deletesStored ? stored : [])
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    return report;
  },
};

/** Only the journal knows how to bring parked work back. */
function refuseWhileParked(repo: Repo): void {
  const names = readBranches(repo)
    .all.filter(({ parked }) => parked)
    .map(({ name }) => name);
  if (names.length === 0) return;
  throw new PairError(
    'refused',
    `Nothing was removed: work is parked on ${someOf(names)}. Resume it first, or keep the data.`,
  );
}
