import { spawnSync } from 'node:child_process';

/** The words that run a command where it may mount disks of its own. */
export const WITH_OWN_MOUNTS = ['unshare', '-rm'];

/** For the name of a test that is skipped without them, since a skip is reported by name. */
export const NEEDS_MOUNTS = `(needs ${WITH_OWN_MOUNTS.join(' ')})`;

export const canMount = () => spawnSync('unshare', ['-rm', 'true']).status === 0;
