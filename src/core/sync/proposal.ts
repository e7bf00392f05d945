import { PairError } from '../base/errors';
import { clip, mention, someOf } from '../base/format';
import type { Repo } from '../base/repo';
import { oneLine, quoted, word } from '../base/safe-text';
import { readRemotes, readSettings, settingNamed } from '../git/config';
import { REF_PREFIX } from '../git/transfer';
import { ALL_KINDS, SYNC_KINDS, type SyncKind } from './kinds';
import { SYNC_LIMITS } from './limits';
import { personNameFrom } from './names';
import { readProgress, readSync } from './progress';

export type SyncWishes = { remote?: string; name?: string } & Partial<Record<SyncKind, boolean>>;

/** What turning sync on would mean. */
export interface SyncProposal {
  remote: string;
  address: string;
  /** All that the checkout has. */
  remotes: string[];
  /** The name to join under. A number is added if another checkout has it. */
  person: string;
  kinds: SyncKind[];
  /** It has joined at this address before. */
  isResuming: boolean;
  /** Sync is on, and nothing would leave that the person has not agreed to. */
  isAgreed: boolean;
}

/** What the wishes leave open stays as it is, or gets its default. */
export async function propose(repo: Repo, wishes: SyncWishes): Promise<SyncProposal> {
  const consent = readSync(repo)?.consent;
  const [addresses, settings] = await Promise.all([readRemotes(repo), readSettings(repo)]);
  const remotes = [...addresses.keys()];
  const usual = [consent?.remote, 'origin'].find((name) => addresses.has(name ?? ''));
  const remote = wishes.remote ?? usual ?? (remotes.length === 1 ? remotes[0] : undefined);
  const address = addresses.get(remote ?? '');
  if (remote === undefined || address === undefined) throw noRemote(wishes.remote, remotes);

  const kinds = ALL_KINDS.filter(
    (kind) => wishes[kind] ?? consent?.kinds.includes(kind) ?? SYNC_KINDS[kind].isOnByDefault,
  );
  const earlier = readProgress(repo);
  const kept = earlier?.address === address && earlier.root === repo.root ? earlier : undefined;
  if (wishes.name !== undefined) checkName(wishes.name, kept?.person);
  const [fromGit] = ['user.name', 'user.email'].flatMap(
    (key) => personNameFrom(settingNamed(settings, key) ?? '') ?? [],
  );
  const person = kept?.person ?? wishes.name ?? fromGit ?? 'teammate';
  const isAgreed =
    consent?.address === address && kinds.every((kind) => consent.kinds.includes(kind));
  return { remote, address, remotes, person, kinds, isResuming: kept !== undefined, isAgreed };
}

function noRemote(wanted: string | undefined, remotes: string[]): PairError {
  if (remotes.length === 0) {
    return new PairError('not-found', 'This checkout has no remote. Add one with git remote add.');
  }
  const cause = wanted === undefined ? 'Name the remote' : `There is no remote ${mention(wanted)}`;
  return new PairError('not-found', `${cause}. This checkout has ${someOf(remotes)}.`);
}

function checkName(name: string, kept: string | undefined): void {
  if (name === kept) return;
  if (personNameFrom(name) !== name) {
    throw new PairError(
      'usage',
      `${quoted(clip(name, 60))} is not a valid name. Use up to ${SYNC_LIMITS.personLength - 4} lower-case letters, digits and dashes.`,
    );
  }
  if (kept === undefined || kept.replace(/-\d+$/, '') === name) return;
  throw new PairError(
    'usage',
    `This checkout has joined as ${kept}, and its tasks bear that name.`,
  );
}

export function disclosureOf({ remote, address, person, kinds, isResuming }: SyncProposal): string {
  const lineOf = (kind: SyncKind) => `  ${kind}: ${SYNC_KINDS[kind].holds}`;
  const off = ALL_KINDS.filter((kind) => !kinds.includes(kind));
  return [
    `Sync will push to ${word(remote)} (${oneLine(address)}), under ${REF_PREFIX}${person}${isResuming ? '' : ', or with a number if that is taken'}.`,
    '',
    'From now on, this leaves the machine, with the e-mail address that git has for you:',
    ...(kinds.length > 0 ? kinds.map(lineOf) : ['  nothing but that you have joined']),
    ...(off.length > 0 ? ['This stays, unless you switch it on:', ...off.map(lineOf)] : []),
    'The journal, prompts, working files and whatever was posted while sync was off never leave.',
    ...(isResuming
      ? ['If a shared task moved on meanwhile, its bare steps follow, without their text.']
      : []),
    '',
    'Whoever can read the remote can read all of it, and what was pushed cannot be taken back.',
    'Whoever can push to the remote can forge it, and so send your agents messages under any name.',
  ].join('\n');
}
