import { Worker } from 'node:worker_threads';
import { PairError } from '../../../core/errors';
import { MINUTE } from '../../../core/text/format';
import type { InputOf, OperationName, ResultOf } from '../../../operations/table';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import type { Jobs, Order, Report } from './messages';

const IDLE_MS = 2 * MINUTE;

type ArgsOf<Job extends keyof Jobs> =
  Parameters<Jobs[Job]> extends [unknown, ...infer Rest] ? Rest : never;
export type OutcomeOf<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  warn(message: string): void;
}

/** A worker thread that starts with its first job, and ends when it has had none for a while. */
export class Background {
  private readonly pair: Pair;
  private readonly pending = new Map<number, Pending>();
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private lastId = 0;

  constructor(pair: Pair) {
    this.pair = pair;
    pair.own({ dispose: () => this.stop() });
  }

  run<Job extends keyof Jobs>(repository: Repository, job: Job, ...args: ArgsOf<Job>) {
    return this.order(repository, job, args) as Promise<OutcomeOf<Job>>;
  }

  perform<Name extends OperationName>(
    repository: Repository,
    name: Name,
    input: InputOf<Name>,
    warn?: Pending['warn'],
  ) {
    return this.order(repository, 'perform', [name, input], warn) as Promise<ResultOf<Name>>;
  }

  private order(
    { repo }: Repository,
    job: keyof Jobs,
    args: unknown[],
    warn: Pending['warn'] = (message) => this.pair.log.warn(message),
  ): Promise<unknown> {
    clearTimeout(this.idleTimer);
    const order: Order = { id: ++this.lastId, repo, job, args };
    return new Promise((resolve, reject) => {
      this.worker ??= this.start();
      this.pending.set(order.id, { resolve, reject, warn });
      this.worker.postMessage(order);
    });
  }

  private start(): Worker {
    const worker = new Worker(this.pair.context.asAbsolutePath('dist/team-worker.js'));
    worker.on('message', (report: Report) => this.receive(report));
    worker.on('error', (error) => {
      for (const { reject } of this.pending.values()) reject(error);
      this.pending.clear();
      this.stop();
    });
    return worker;
  }

  private receive(report: Report): void {
    const pending = this.pending.get(report.id);
    if ('warning' in report) return void pending?.warn(report.warning);
    this.pending.delete(report.id);
    if (this.pending.size === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MS);
    if ('result' in report) return void pending?.resolve(report.result);
    const { code, message, details } = report.error;
    pending?.reject(new PairError(code, message, details));
  }

  private stop(): void {
    clearTimeout(this.idleTimer);
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
