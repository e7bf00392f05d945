import { PairError, toPairError } from '../errors';
import { readRemotes } from '../git/remotes';
import { REF_PREFIX, type Route, routeTo, TransferError } from '../git/transfer';
import type { Repo } from '../repo/find';
import type { SyncConsent } from '../store/consent';
import { oneLine, word } from '../text/safe';
import type { SyncProblem } from './progress';

/** The way to the remote, if that still leads where the person agreed to send. */
export async function connect(
  repo: Repo,
  consent: SyncConsent,
  mayPrompt: boolean,
): Promise<Route> {
  const { remote } = consent;
  const [remotes, route] = await Promise.all([readRemotes(repo), routeTo(repo, remote, mayPrompt)]);
  const address = remotes.get(remote);
  if (address === consent.address) return route;
  const [problem, fact] =
    address === undefined
      ? ['no-remote', `This checkout has no remote ${word(remote)} any more`]
      : ['moved', `${word(remote)} now leads to ${oneLine(address)}`];
  throw new PairError('refused', `${fact}. To go on, run pair sync on.`, { problem });
}

export function problemFrom(error: unknown, remote: string): SyncProblem {
  if (!(error instanceof TransferError)) {
    const { message, details } = toPairError(error);
    return { code: (details.problem as SyncProblem['code'] | undefined) ?? 'failed', message };
  }
  const name = word(remote);
  const cause = `(${error.message})`;
  const messages = {
    offline: `${name} cannot be reached ${cause}.`,
    'no-remote': `There is no repository at ${name}'s address ${cause}.`,
    credentials: error.message.includes('Host key')
      ? `ssh does not know the host key of ${name}, or it has changed. To see which, run git fetch ${name} in a terminal.`
      : `${name} refused the credentials, or wants some ${cause}. Sync prompts only at the person's terminal: use a credential helper or an SSH agent.`,
    rejected: `${name} does not accept refs under ${REF_PREFIX} ${cause}. Allow them there, or sync through another remote.`,
    rewritten: `Someone else has written this checkout's ref on ${name}. Nothing is lost here. To put it back, run pair sync --restore.`,
    failed: `The transfer with ${name} failed ${cause}.`,
  };
  return { code: error.reason, message: messages[error.reason] };
}
