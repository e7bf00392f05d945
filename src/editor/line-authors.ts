import type { TextDocument } from 'vscode';
import type { BufferRun } from '../live/worker/line-runs';
import type { Pair } from './pair';
import { bytesOfBuffer } from './person/buffers';

/** Who wrote the uncommitted lines of a buffer, as it is now. */
export async function runsIn(pair: Pair, document: TextDocument): Promise<BufferRun[]> {
  const located = pair.repositories.locateDocument(document);
  if (!located?.repository.isInUse) return [];
  const buffer = document.isDirty
    ? { bytes: await bytesOfBuffer(document), isTyped: pair.buffers.isTyped(document) }
    : undefined;
  return located.repository.inWorker('lineRunsIn', located.path, buffer);
}

/** The lines, from 0, on which a run shows. A removal shows on the line that follows it. */
export function linesOfRun({ line, added }: BufferRun, { lineCount }: TextDocument) {
  const first = Math.min(line, lineCount) - 1;
  return { first, last: Math.min(first + Math.max(added, 1), lineCount) - 1 };
}
