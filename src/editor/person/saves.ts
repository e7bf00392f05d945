import { setTimeout as sleep } from 'node:timers/promises';
import { type TextDocument, workspace } from 'vscode';
import type { Attribution } from '../../core/ownership/sheet';
import { PERSON } from '../../core/state/model/participant';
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

  async function comingSave(document: TextDocument): Promise<ComingSave | undefined> {
    const edits = document.isDirty ? pair.buffers.editsOf(document) : undefined;
    const by = personIn(edits) ?? agentIn(edits);
    return by && { by, bytes: await bytesOfBuffer(document) };
  }

  pair.own(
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
        byPerson: personIn(edits),
        foreignLines: [...(edits?.foreignLines ?? [])],
        byAgent: agentIn(edits),
      };
      const written = bytesOfBuffer(document);
      pair.inBackground(async () =>
        repository.inWorker('afterSave', { ...save, bytes: await written }),
      );
    }),
  );
}

function personIn(edits: Edits | undefined): Attribution | undefined {
  if (edits?.typed === undefined) return undefined;
  return { author: PERSON, evidence: edits.isSeen ? 'observed' : 'inferred' };
}

/** The one agent that wrote into the buffer, where its hooks said so. */
function agentIn(edits: Edits | undefined): Attribution | undefined {
  const [author, ...others] = edits?.writers ?? [];
  return author !== undefined && others.length === 0 ? { author, evidence: 'inferred' } : undefined;
}
