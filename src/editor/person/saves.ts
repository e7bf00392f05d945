import { setTimeout as sleep } from 'node:timers/promises';
import { type TextDocument, workspace } from 'vscode';
import type { Pair } from '../pair';
import { bytesOfBuffer } from './buffers';

/** The editor stops asking a listener that delays saves for longer than 1.5 seconds. */
const PATIENCE_MS = 750;

/** Records a file just before and just after a save, so that only the save is the person's. */
export function personsSaves(pair: Pair): void {
  function locateRecorded(document: TextDocument) {
    const located = pair.repositories.locateDocument(document);
    return located?.repository.isInUse ? located : undefined;
  }

  pair.own(
    workspace.onWillSaveTextDocument((save) => {
      const located = locateRecorded(save.document);
      if (!located) return;
      const written = pair.buffers.isTyped(save.document)
        ? bytesOfBuffer(save.document)
        : undefined;
      const recorded = Promise.resolve(written).then((bytes) =>
        located.repository.inWorker('beforeSave', located.path, bytes),
      );
      save.waitUntil(
        Promise.race([recorded.catch((error) => pair.log.error(error)), sleep(PATIENCE_MS)]),
      );
    }),

    pair.buffers.onDidSave(({ document, edits }) => {
      const located = locateRecorded(document);
      if (!located) return;
      const written = edits?.typed === undefined ? undefined : bytesOfBuffer(document);
      const foreignLines = [...(edits?.foreignLines ?? [])];
      pair.inBackground(async () => {
        const { repository, path } = located;
        await repository.inWorker('afterSave', { path, bytes: await written, foreignLines });
      });
    }),
  );
}
