import { sleep } from '../../base/async';
import { PairError, toPairError } from '../../base/errors';
import { mention } from '../../base/format';
import type { Repo, Scope } from '../../base/repo';
import { remoteNames, remoteOf } from '../../git/config';
import type { Setting } from '../../git/confine';
import { HEADS, listRefs, pastOf } from '../../git/refs';
import { TransferError, transferInCheckout } from '../../git/transfer';
import { isTrusted } from '../../git/trust';
import type { Branch } from '../../journal/branches';
import { changeBranches } from '../../recording/record';

const MOST_FETCHES = 4;
const FETCH_PAUSE_MS = 50;
const CONTENDED =
  /cannot lock ref|incorrect old value|reference already exists|could not delete ref/;

export function remoteRef(remote: string | undefined, name: string): string {
  return `refs/remotes/${remote}/${name}`;
}

/** The commits whose changes the branch has had, even if it was rewritten since. */
export async function knownTo(repo: Repo, { name, takenIn }: Branch): Promise<Set<string>> {
  return new Set([...(await pastOf(repo, HEADS + name)), ...(takenIn ? [takenIn] : [])]);
}

/** Fetches from the trunk's remote and from those of the branches. */
export async function fetchAll(
  scope: Scope,
  settings: Setting[],
  {
    trunkRemote,
    branches,
    mayPrompt,
  }: { trunkRemote: string; branches: Branch[]; mayPrompt: boolean },
): Promise<void> {
  const remotes = new Set([trunkRemote, ...branches.map((branch) => remoteOf(settings, branch))]);
  for (const remote of remoteNames(settings).filter((name) => remotes.has(name))) {
    const configured = settings
      .filter(([key]) => key === `remote.${remote}.fetch`)
      .map(([, value]) => value);
    // A clone of a single branch would never hear of ours. A pattern may match nothing, and a name may not.
    const ours = branches.map(({ name }) => `+${HEADS}${name}*:${remoteRef(remote, name)}*`);
    const refspecs = configured.some((each) => each.includes('*')) ? [] : [...configured, ...ours];
    const flags = ['--quiet', '--prune', '--no-prune-tags', '--no-write-fetch-head'];
    const args = ['fetch', ...flags, '--', remote, ...refspecs];
    await untilUncontended(scope, () => transfer(scope, remote, args, mayPrompt));
  }
}

/** A fetch fails when another, such as a peer's or the editor's, has just moved the same ref. */
async function untilUncontended({ signal }: Scope, fetch: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetch();
    } catch (error) {
      if (attempt === MOST_FETCHES || !CONTENDED.test(toPairError(error).message)) throw error;
      await sleep(attempt * FETCH_PAUSE_MS, signal);
    }
  }
}

export async function transfer(
  { repo, signal }: Scope,
  remote: string,
  args: string[],
  mayPrompt: boolean,
) {
  const headline = `Nothing was changed: git ${args[0]} with ${mention(remote)}`;
  if (!isTrusted(repo)) {
    const message = `${headline} runs only where a host started or the person opened the folder. Use your shell.`;
    throw new PairError('refused', message);
  }
  try {
    await transferInCheckout(repo, args, { mayPrompt, signal });
  } catch (error) {
    if (error instanceof TransferError)
      throw new PairError('git', `${headline} failed: ${error.message}`);
    throw error;
  }
}

/** A fetch forgets a branch that was deleted on the remote, so what was pushed is noted before it. */
export async function notePushed(
  scope: Scope,
  settings: Setting[],
  branches: Branch[],
): Promise<void> {
  const unseen = branches.filter(({ base, tip, pushed }) => base !== tip && pushed !== tip);
  if (unseen.length === 0) return;
  const refOf = (branch: Branch) => remoteRef(remoteOf(settings, branch), branch.name);
  const refs = await listRefs(scope.repo, unseen.map(refOf));
  if (refs.size === 0) return;
  await changeBranches(scope, ({ all }) => {
    for (const branch of all) branch.pushed = refs.get(refOf(branch))?.oid ?? branch.pushed;
  });
}
