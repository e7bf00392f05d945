import { type ChildProcess, fork } from 'node:child_process';
import { tmpdir } from 'node:os';
import { PairError } from '../../core/base/errors';
import type { Repo } from '../../core/base/repo';
import type { ArgumentsOf, CallName, FromWorker, OutcomeOf, ToWorker } from './protocol';
import type { Work } from './work';

interface Owner {
  openedFolders(): string[];
  onWork(root: string, work: Work): void;
  onWarning(message: string): void;
  /** It ended by itself. The next call starts another. */
  onCrash(): void;
}

/** Calls the worker process, which starts with the first call. */
export class WorkerClient {
  private readonly program: string;
  private readonly owner: Owner;
  private readonly pending = new Map<number, PromiseSettlers>();
  private child: ChildProcess | undefined;
  private lastId = 0;
  private isClosed = false;

  constructor(program: string, owner: Owner) {
    this.program = program;
    this.owner = owner;
  }

  call<Name extends CallName>(repo: Repo, name: Name, ...args: ArgumentsOf<Name>) {
    return new Promise<OutcomeOf<Name>>((resolve, reject) => {
      if (this.isClosed) throw new PairError('cancelled', 'The window is closing.');
      const id = ++this.lastId;
      this.child ??= this.start();
      this.pending.set(id, { resolve, reject });
      const openedFolders = this.owner.openedFolders();
      this.child.send({ id, repo, openedFolders, name, args } satisfies ToWorker);
    });
  }

  dispose(): void {
    this.isClosed = true;
    if (this.child?.connected) this.child.disconnect();
  }

  private start(): ChildProcess {
    const child = fork(this.program, {
      // On Windows a folder cannot be deleted while it is a process's own.
      cwd: tmpdir(),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    child.stderr?.on('data', (text) => this.owner.onWarning(String(text)));
    child.on('message', (message: FromWorker) => this.receive(message));
    const onEnd = () => {
      if (this.child !== child || this.isClosed) return;
      this.child = undefined;
      if (child.connected) child.disconnect();
      const error = new PairError('internal', "Pair's worker process stopped. Try again.");
      for (const { reject } of this.pending.values()) reject(error);
      this.pending.clear();
      this.owner.onCrash();
    };
    return child.on('error', onEnd).on('exit', onEnd);
  }

  private receive(message: FromWorker): void {
    if (message.type === 'work') return void this.owner.onWork(message.root, message.work);
    if (message.type === 'warning') return void this.owner.onWarning(message.message);
    const settlers = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.type === 'result') settlers?.resolve(message.result);
    else settlers?.reject(new PairError(message.code, message.message, message.details));
  }
}

interface PromiseSettlers {
  resolve(result: unknown): void;
  reject(error: Error): void;
}
