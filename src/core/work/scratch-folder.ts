import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  utimesSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { PairError } from '../base/errors';
import { DAY } from '../base/format';
import { idOf } from '../base/ids';
import type { Repo } from '../base/repo';
import { holdLease, leaseHolder, leaseText } from '../store/lease';
import { transact } from '../store/transaction';

const LEASE_FILE = 'lease';
const UNUSED_FOR_MS = 7 * DAY;

/** Lends `use` the participant's own folder outside the checkout, or a further one if that is busy. */
export async function withScratchTree<Result>(
  repo: Repo,
  participant: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const parent = privateFolder();
  const lease = leaseText(participant);
  for (let number = 1; ; number++) {
    const place = join(parent, idOf([repo.root, participant, number].join('\0')).slice(0, 12));
    mkdirSync(place, { recursive: true });
    utimesSync(place, new Date(), new Date());
    const isOurs = await transact(join(place, 'lock'), (transaction) => {
      if (leaseHolder(join(place, LEASE_FILE)) !== undefined) return false;
      transaction.write(LEASE_FILE, lease);
      return true;
    });
    if (!isOurs) continue;
    removeUnused(parent);
    return holdLease(join(place, LEASE_FILE), lease, () => use(join(place, basename(repo.root))));
  }
}

/** In the temporary folder, because a sandboxed agent can write there. */
function privateFolder(): string {
  const user = process.getuid?.();
  const folder = join(realpathSync.native(tmpdir()), `pair-check-${user ?? 'user'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || (user !== undefined && stats.uid !== user)) {
    throw new PairError('storage', `Cannot use ${folder}: it is not a folder of your own.`);
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
  return folder;
}

function removeUnused(parent: string): void {
  for (const name of readdirSync(parent)) {
    const place = join(parent, name);
    const usedAt = lstatSync(place, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    const isUnused = Date.now() - usedAt > UNUSED_FOR_MS && !leaseHolder(join(place, LEASE_FILE));
    if (isUnused) rmSync(place, { recursive: true, force: true });
  }
}
