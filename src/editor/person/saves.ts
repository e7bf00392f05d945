import { setTimeout as sleep } from 'node:timers/promises';
import { type TextDocument, workspace } from 'vscode';
import { coveredBy } from '../../core/base/overlap';
import type { Scope } from '../../core/base/repo';
import { PERSON } from '../../core/state/model/participant';
import { callsInFlight } from '../../core/state/participants/presence';
import { readState } from '../../core/state/update';
import type { ComingSave } from '../../live/worker/saves';
import type { Pair } from '../pair';
import { bytesOfBuffer, type Edits } from './buffers';

/** The editor stops asking a listener that delays saves for longer than 1.5 seconds. */
const PATIENCE_MS = 750;

/** Records a file just before and just after a save, so that only the save is the person's. */
export function personsSaves(pair: Pair): void {
  function locateRecorded(document: TextDocument) {
    const located = pair.repositories.locateDocument(document);
    return located?.repository.isInUse ? located : undefined;
  }

  /** Whose tool calls ran as the buffer was written. Such a call may end long before the save. */
  const writers = new WeakMap<Edits, Set<string>>();

  function soleWriter(edits: Edits | undefined): string | undefined {
    const [writer, ...others] = (edits && writers.get(edits)) ?? [];
    return others.length === 0 ? writer : undefined;
  }

  async function comingSave(document: TextDocument): Promise<ComingSave | undefined> {
    const { buffers } = pair;
    const author = buffers.isTyped(document) ? PERSON : soleWriter(buffers.editsOf(document));
    return author === undefined ? undefined : { author, bytes: await bytesOfBuffer(document) };
  }

  pair.own(
    pair.buffers.onDidWriteForeign(({ document, edits }) => {
      const located = locateRecorded(document);
      if (!located) return;
      // Not in the worker: by the time that it looked, the call could be over.
      const agents = agentsWriting(located.repository.context, located.path);
      writers.set(edits, new Set([...(writers.get(edits) ?? []), ...agents]));
    }),

    workspace.onWillSaveTextDocument((save) => {
      const located = locateRecorded(save.document);
      if (!located) return;
      const recorded = comingSave(save.document).then((coming) =>
        located.repository.inWorker('beforeSave', located.path, coming),
      );
      save.waitUntil(
        Promise.race([recorded.catch((error) => pair.log.error(error)), sleep(PATIENCE_MS)]),
      );
    }),

    pair.buffers.onDidSave(({ document, edits }) => {
      const located = locateRecorded(document);
      if (!located) return;
      const { repository, path } = located;
      const save = {
        path,
        isTyped: edits?.typed !== undefined,
        foreignLines: [...(edits?.foreignLines ?? [])],
        foreignAuthor: soleWriter(edits),
      };
      const written = bytesOfBuffer(document);
      pair.inBackground(async () =>
        repository.inWorker('afterSave', { ...save, bytes: await written }),
      );
    }),
  );
}

/** The agents that are in a tool call which is known to change the file. */
function agentsWriting(scope: Scope, path: string): string[] {
  const { participants, now } = readState(scope);
  return participants
    .filter((each) =>
      callsInFlight(each, now).some(({ paths }) => coveredBy(scope.repo, paths)(path)),
    )
    .map(({ name }) => name);
}
