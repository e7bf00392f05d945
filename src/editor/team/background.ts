import { EventEmitter } from 'vscode';
import { PairError } from '../../core/base/errors';
import { MINUTE } from '../../core/base/format';
import { WorkerClient } from '../../live/worker/client';
import type { ArgumentsOf, CallName, OutcomeOf } from '../../live/worker/protocol';
import type { InputOf, OperationName, ResultOf } from '../../operations/table';
import { openedFolders } from '../opened-folders';
import type { Pair } from '../pair';
import type { Repository } from '../repository';

const IDLE_MS = 2 * MINUTE;

/**
 * A second worker, for memory and sync, so that recording a save never waits for an index. It
 * starts with its first call, and ends when it has had none for a while.
 */
export class Background {
  private readonly warnings = new EventEmitter<string>();
  readonly onDidWarn = this.warnings.event;
  private readonly program: string;
  private client: WorkerClient | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private callsRunning = 0;
  private isClosed = false;

  constructor(pair: Pair) {
    this.program = pair.context.asAbsolutePath('dist/worker.js');
    pair.own(
      this.onDidWarn((message) => pair.log.info(message)),
      this,
    );
  }

  async run<Name extends CallName>(
    { repo }: Repository,
    name: Name,
    ...args: ArgumentsOf<Name>
  ): Promise<OutcomeOf<Name>> {
    if (this.isClosed) throw new PairError('cancelled', 'The window is closing.');
    clearTimeout(this.idleTimer);
    this.client ??= new WorkerClient(this.program, {
      openedFolders,
      onWarning: (message) => this.warnings.fire(message),
      onWork() {},
      onCrash() {},
    });
    this.callsRunning++;
    try {
      return await this.client.call(repo, name, ...args);
    } finally {
      if (--this.callsRunning === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MS);
    }
  }

  perform<Name extends OperationName>(repository: Repository, name: Name, input: InputOf<Name>) {
    return this.run(repository, 'perform', name, input) as Promise<ResultOf<Name>>;
  }

  dispose(): void {
    this.isClosed = true;
    this.stop();
  }

  private stop(): void {
    clearTimeout(this.idleTimer);
    this.client?.dispose();
    this.client = undefined;
  }
}
