import {
  commands,
  type Disposable,
  type ExtensionContext,
  type LogOutputChannel,
  l10n,
  window,
} from 'vscode';
import { toPairError } from '../core/base/errors';
import { randomId } from '../core/base/ids';
import { agentsInEditorAt } from './person/agents';
import { Buffers } from './person/buffers';
import { Repositories } from './repositories';
import { StatusMarks } from './status-marks';
import { type Target, targetsOf } from './targets';
import { inert } from './text';

export type Feature = (pair: Pair) => void;

/** What every feature is given. */
export class Pair {
  readonly context: ExtensionContext;
  readonly log: LogOutputChannel;
  readonly repositories: Repositories;
  readonly buffers: Buffers;
  readonly statusMarks = new StatusMarks();
  /** Names this window in `.pair/`. */
  readonly windowId = randomId();

  constructor(context: ExtensionContext, log: LogOutputChannel) {
    this.context = context;
    this.log = log;
    this.repositories = new Repositories(log, context.asAbsolutePath('dist/worker.js'));
    this.buffers = new Buffers((document) =>
      agentsInEditorAt(this.repositories.locateDocument(document)),
    );
    this.own(this.repositories, this.buffers, log);
  }

  /** The bundled `pair`, which `process.execPath` runs under ELECTRON_RUN_AS_NODE. */
  get cliPath(): string {
    return this.context.asAbsolutePath('dist/pair.js');
  }

  /** Disposes of these when the extension stops. */
  own(...disposables: Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  /** Registers a command whose failure is shown to the person. */
  command<Args extends unknown[]>(id: string, run: (...args: Args) => unknown): void {
    this.own(commands.registerCommand(id, (...args: Args) => this.attempt(() => run(...args))));
  }

  /**
   * Registers a command on the selection, wherever it was made, once for each repository in it.
   * From the palette it runs on the current repository, with no paths.
   */
  repositoryCommand(id: string, run: (target: Target) => Promise<unknown>): void {
    this.command(id, async (...args: unknown[]) => {
      for (const target of targetsOf(this.repositories, args))
        await this.attempt(() => run(target));
    });
  }

  /** For work that the person did not ask for: its failure goes only to the log. */
  inBackground(work: () => unknown): void {
    Promise.resolve()
      .then(work)
      .catch((error) => toPairError(error).code === 'cancelled' || this.log.error(error));
  }

  /** For work that the person asked for: its failure is shown. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (thrown) {
      const { code, message, details } = toPairError(thrown);
      if (code === 'cancelled') return;
      this.log.warn(message, details.stack ?? '');
      const show = code === 'refused' ? window.showWarningMessage : window.showErrorMessage;
      const actions = code === 'internal' ? [l10n.t('Show Log')] : [];
      void show(inert(message), ...actions).then((chosen) => chosen && this.log.show());
    }
  }
}
