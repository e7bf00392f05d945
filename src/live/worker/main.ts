// The process in which an editor window records, compares and commits, so that it never stalls.
import { toPairError } from '../../core/base/errors';
import { trustOpened } from '../../core/git/trust';
import { personContext } from '../../operations/context';
import type { Context } from '../../operations/operation';
import { CALLS } from './calls';
import { type ToWorker, tell } from './protocol';
import { stopRecorders } from './recorder';

// Git's hooks would inherit it, and it breaks any Electron program that they start.
delete process.env.ELECTRON_RUN_AS_NODE;

process.on('message', async ({ id, repo, openedFolders, name, args }: ToWorker) => {
  const context = personContext(repo, (message) => tell({ type: 'warning', message }));
  const call = CALLS[name] as (context: Context, ...args: unknown[]) => unknown;
  try {
    trustOpened(openedFolders);
    tell({ type: 'result', id, result: await call(context, ...args) });
  } catch (thrown) {
    const { code, message, details } = toPairError(thrown);
    tell({ type: 'failure', id, code, message, details });
  }
});

// A commit or a restore that is under way finishes, and then nothing keeps the process alive.
process.on('disconnect', stopRecorders);
