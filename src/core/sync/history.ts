import { commitToRelay } from '../git/relay';
import { settingNamed } from '../git/setting';
import type { Route } from '../git/transfer';
import { SECOND } from '../text/format';
import { BATCH_FILE, BATCH_FORMAT, type Batch } from './batch';
import type { Progress } from './progress';

type Tip = Pick<Progress, 'head' | 'headTime'>;

/** Adds a commit to a checkout's history. It is part of it only once the new tip is saved. */
export async function commitBatch(
  route: Route,
  after: Pick<Progress, 'person' | 'key'> & Partial<Tip>,
  batch: Omit<Batch, 'format'>,
  files: Map<string, Buffer> = new Map(),
): Promise<Tip> {
  // Some hosts accept only the pusher's own address.
  const email = settingNamed(route.settings, 'user.email')?.replace(/[<>\n]/g, '') ?? '';
  // Git's walks rely on no commit being older than its parent.
  const headTime = Math.max(Math.floor(batch.time / SECOND), after.headTime ?? 0);
  const content = Buffer.from(JSON.stringify({ format: BATCH_FORMAT, ...batch }));
  const head = await commitToRelay(route.repo, {
    parent: after.head,
    committer: `${after.person} <${email}>`,
    time: headTime,
    message: `Pair sync ${after.key}\n`,
    files: new Map([[BATCH_FILE, content], ...files]),
  });
  return { head, headTime };
}
