import { type Event, extensions, type FileWillCreateEvent, type Uri, workspace } from 'vscode';
import { groupBy } from '../../core/base/lists';
import type { Pair } from '../pair';
import type { Located } from '../repositories';
import type { Repository } from '../repository';
import { agentsInEditorAt } from './agents';
import { isUsingWindow } from './buffers';

// The person also changes files without a buffer. For as long as such an act lasts, the window
// says so in `.pair/`, and whichever process records those files gives the changes to the person.

/** Creating, copying, moving and deleting files, in the explorer or as part of a refactoring. */
export function explorerActs(pair: Pair): void {
  const { repositories, windowId } = pair;

  const personsAmong = (uris: readonly Uri[]) =>
    pathsByRepository(
      recordedAmong(pair, uris).filter(
        (file) => isUsingWindow() && !agentsInEditorAt(file).isWritingHere,
      ),
    );
  const beginAct = (repository: Repository, paths: string[]) =>
    repository.inWorker('beginAct', windowId, { paths, evidence: 'observed' });

  function begin(event: Pick<FileWillCreateEvent, 'waitUntil'>, uris: readonly Uri[]): void {
    const begun = personsAmong(uris).map(async ([repository, paths]) => {
      await repository.inWorker('recordNow', paths);
      await beginAct(repository, paths);
    });
    event.waitUntil(Promise.all(begun).catch((error) => pair.log.error(error)));
  }

  /** The editor gives no warning of an undo, so the act may begin only now. */
  function done(uris: readonly Uri[]): void {
    for (const [repository, paths] of personsAmong(uris))
      pair.inBackground(() => beginAct(repository, paths));
    end(uris);
  }

  function end(uris: readonly Uri[]): void {
    for (const [repository, paths] of pathsByRepository(recordedAmong(pair, uris))) {
      pair.inBackground(() => repository.inWorker('endAct', windowId, paths));
    }
  }

  function moveClaims(renames: readonly Rename[]): void {
    for (const { oldUri, newUri } of renames) {
      const [from, to] = [repositories.locate(oldUri), repositories.locate(newUri)];
      if (!from?.repository.isInUse || from.repository !== to?.repository) continue;
      pair.inBackground(() => from.repository.inWorker('followRename', from.path, to.path));
    }
  }

  pair.own(
    workspace.onWillCreateFiles((event) => begin(event, event.files)),
    workspace.onWillDeleteFiles((event) => begin(event, event.files)),
    workspace.onWillRenameFiles((event) => begin(event, bothNames(event.files))),
    workspace.onDidCreateFiles(({ files }) => done(files)),
    workspace.onDidDeleteFiles(({ files }) => done(files)),
    workspace.onDidRenameFiles(({ files }) => {
      done(bothNames(files));
      moveClaims(files);
    }),
    // A notebook's bytes are known only to the extension that writes them.
    workspace.onWillSaveNotebookDocument((event) => {
      if (
        event.notebook.isDirty &&
        !agentsInEditorAt(repositories.locate(event.notebook.uri)).isAnyAtWork
      ) {
        begin(event, [event.notebook.uri]);
      }
    }),
    workspace.onDidSaveNotebookDocument(({ uri }) => end([uri])),
  );
}

interface Rename {
  oldUri: Uri;
  newUri: Uri;
}

function bothNames(renames: readonly Rename[]): Uri[] {
  return renames.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);
}

/**
 * Of the built-in git extension, as its source has it. Its published API reports commits and
 * checkouts, but no other operation.
 */
interface GitExtension {
  onDidChangeEnablement: Event<boolean>;
  model?: { repositories: GitRepository[]; onDidOpenRepository: Event<GitRepository> };
}

type Group = { resourceStates: { resourceUri: Uri }[] };

interface GitRepository {
  indexGroup: Group;
  workingTreeGroup: Group;
  untrackedGroup: Group;
  onRunOperation: Event<string>;
  onDidRunOperation: Event<{ operation: { kind: string } }>;
}

/** Discard Changes, and the stash commands. */
const TAKING_OPERATIONS = ['Clean', 'Stash'];

/** Discarding and stashing in Source Control. */
export function sourceControlActs(pair: Pair): void {
  const { windowId } = pair;

  function follow(git: GitRepository): void {
    let acts: ReturnType<typeof pathsByRepository> = [];
    pair.own(
      git.onRunOperation((kind) => {
        if (!TAKING_OPERATIONS.includes(kind)) return;
        // The event does not say which of the changed files it is about.
        const changed = [git.indexGroup, git.workingTreeGroup, git.untrackedGroup].flatMap(
          ({ resourceStates }) => resourceStates.map(({ resourceUri }) => resourceUri),
        );
        acts = pathsByRepository(recordedAmong(pair, changed));
        // Lines that come back from a stash regain their authors only if this is inferred.
        const evidence = kind === 'Stash' ? 'inferred' : 'observed';
        for (const [repository, paths] of acts) {
          pair.inBackground(() => repository.inWorker('beginAct', windowId, { paths, evidence }));
        }
      }),
      git.onDidRunOperation(({ operation }) => {
        if (!TAKING_OPERATIONS.includes(operation.kind)) return;
        for (const [repository, paths] of acts.splice(0)) {
          pair.inBackground(() => repository.inWorker('endAct', windowId, paths));
        }
      }),
    );
  }

  pair.inBackground(async () => {
    const git = await extensions.getExtension<GitExtension>('vscode.git')?.activate();
    if (!git) return;
    const followAll = () => {
      git.model?.repositories.forEach(follow);
      if (git.model) pair.own(git.model.onDidOpenRepository(follow));
    };
    followAll();
    pair.own(git.onDidChangeEnablement(followAll));
  });
}

function recordedAmong({ repositories }: Pair, uris: readonly Uri[]): Located[] {
  return uris
    .flatMap((uri) => repositories.locate(uri) ?? [])
    .filter(({ repository }) => repository.isInUse);
}

function pathsByRepository(files: Located[]): [Repository, string[]][] {
  return [...groupBy(files, ({ repository }) => repository)].map(([repository, own]) => [
    repository,
    own.map(({ path }) => path),
  ]);
}
