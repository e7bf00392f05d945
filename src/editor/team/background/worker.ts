import { parentPort } from 'node:worker_threads';
import { toPairError } from '../../../core/errors';
import { personContext } from '../../../operations/context';
import { JOBS } from './jobs';
import type { Order, Report } from './messages';

const report = (message: Report) => parentPort?.postMessage(message);

parentPort?.on('message', async ({ id, repo, job, args }: Order) => {
  const context = personContext(repo, (warning) => report({ id, warning }));
  try {
    report({ id, result: await Reflect.apply(JOBS[job], undefined, [context, ...args]) });
  } catch (thrown) {
    const { code, message, details } = toPairError(thrown);
    report({ id, error: { code, message, details } });
  }
});
