import type { Diff, FileStat } from '../core/git/diff';
import { fitLines } from '../core/text/fit';
import { count } from '../core/text/format';
import { safeLines, word } from '../core/text/safe';
import type { Context } from './operation';

const FILE_LIST_BYTES = 1500;

/** A patch may be in any encoding, so it stays bytes until it has to be text. */
class Patch {
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  toJSON(): string {
    return this.bytes.toString();
  }
}

export interface ShownDiff {
  files: FileStat[];
  patch: Patch;
  isCut: boolean;
}

/** Cuts at the end of a line. */
export function cutPatch(diff: Diff, maxBytes: number): ShownDiff {
  const { files, patch } = diff;
  const isCut = diff.isCut || patch.length > maxBytes;
  const end = isCut ? patch.lastIndexOf('\n', maxBytes - 1) + 1 : patch.length;
  return { files, patch: new Patch(patch.subarray(0, end)), isCut };
}

export function renderPatch(
  { files, patch, isCut }: ShownDiff,
  surface: Context['surface'],
): string {
  if (files.length === 0) return 'No changes.';
  const text = safeLines(patch.toJSON()).join('\n').replace(/\n$/, '');
  if (!isCut || surface === 'cli') return text;

  const toLine = ({ path, added, removed }: FileStat) =>
    `  ${word(path)} ${added === undefined ? 'binary' : `+${added} -${removed}`}`;
  return [
    text,
    `Cut here. Ask for fewer paths, or raise max_bytes. The diff has ${count(files.length, 'file')}:`,
    ...fitLines(files, FILE_LIST_BYTES, toLine, (left) => `  and ${left} more`),
  ].join('\n');
}
