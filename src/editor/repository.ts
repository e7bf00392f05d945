import { join } from 'node:path';
import { type LogOutputChannel, Uri, window, workspace } from 'vscode';
import { realPath, relativeToRepo, toRepoPath } from '../core/base/paths';
import type { Repo } from '../core/base/repo';
import { LiveRepo } from '../live/live-repo';
import type { WorkerClient } from '../live/worker/client';
import type { ArgumentsOf, CallName, OutcomeOf } from '../live/worker/protocol';
import type { Work } from '../live/worker/work';
import { personContext } from '../operations/context';
import type { Context } from '../operations/operation';
import type { InputOf, OperationName, ResultOf } from '../operations/table';
import { inert } from './text';

export const NO_WORK: Work = { authors: [], branches: [], turns: [], touches: new Map() };

/** The model of one repository, in which the person acts. */
export class Repository extends LiveRepo {
  readonly context: Context;
  work = NO_WORK;
  isOneOfSeveral = false;
  private readonly worker: WorkerClient;
  private spellings: { real: Repo; uri: Uri }[] | undefined;

  constructor(repo: Repo, log: LogOutputChannel, worker: WorkerClient) {
    super(repo, (message) => log.warn(message));
    this.worker = worker;
    this.context = personContext(repo, (message) => void window.showWarningMessage(inert(message)));
  }

  /** In the worker, so that the extension host neither loads the operations nor waits for one. */
  async perform<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
  ): Promise<ResultOf<Name>> {
    const result = (await this.inWorker('perform', name, input)) as ResultOf<Name>;
    await this.refresh();
    return result;
  }

  inWorker<Name extends CallName>(
    name: Name,
    ...args: ArgumentsOf<Name>
  ): Promise<OutcomeOf<Name>> {
    return this.worker.call(this.repo, name, ...args);
  }

  /** A prompt or a reply, with this repository's name where the window has others too. */
  naming(text: string): string {
    return this.isOneOfSeveral ? `${inert(this.name, 60)}: ${text}` : text;
  }

  setWork(work: Work): void {
    this.work = work;
    this.emit('work');
  }

  /** A repo path as the editor spells it, which is through a link if the folder was opened so. */
  uriOf(path: string): Uri {
    const absolute = join(this.repo.root, path);
    this.spellings ??= (workspace.workspaceFolders ?? []).map(({ uri }) => {
      return { real: { ...this.repo, root: realPath(uri.fsPath) }, uri };
    });
    for (const { real, uri } of this.spellings) {
      const inside = relativeToRepo(real, absolute);
      if (inside !== undefined) return Uri.joinPath(uri, inside);
    }
    return Uri.file(absolute);
  }

  /** For opening a path that someone else wrote. Throws if it leads outside the repository. */
  checkedUriOf(path: string): Uri {
    return this.uriOf(toRepoPath(this.repo, this.repo.root, path));
  }

  forgetWorkspaceFolders(): void {
    this.spellings = undefined;
  }
}
