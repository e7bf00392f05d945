import { Range, type TextDocument } from 'vscode';
import { quickHash } from '../../core/base/ids';
import { findHunks } from '../../core/ownership/hunks';

/** Some lines of a text, with enough of that text to find them again once it has changed. */
export interface Lines {
  /** Both count from 1. */
  first: number;
  last: number;
  /** One for each line of the whole text. */
  digests: string[];
}

export function linesAt(document: TextDocument, range: Range): Lines {
  const { start, end } = document.validateRange(range);
  // A selection of whole lines ends at the start of the next.
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return { first: start.line + 1, last, digests: digestsOf(document) };
}

export function rangeOf({ first, last }: Pick<Lines, 'first' | 'last'>): Range {
  return new Range(first - 1, 0, last - 1, 0);
}

/** The same code in another version of the text, or else what has taken its place. */
export function findLines({ first, last, digests: before }: Lines, document: TextDocument): Lines {
  const digests = digestsOf(document);
  const hunks = findHunks(before, digests);
  function follow(line: number, side: 'first' | 'last'): number {
    const hunk = hunks.findLast(({ oldStart }) => oldStart < line);
    if (!hunk) return line;
    const { oldStart, oldEnd, newStart, newEnd } = hunk;
    const isInPlace = line > oldEnd || oldEnd - oldStart === newEnd - newStart;
    if (isInPlace) return line + newEnd - oldEnd;
    return side === 'first' ? newStart + 1 : newEnd;
  }
  const start = Math.min(follow(first, 'first'), digests.length);
  return { first: start, last: Math.max(start, follow(last, 'last')), digests };
}

export function isSameCode(a: Lines, b: Lines): boolean {
  const codeOf = ({ first, last, digests }: Lines) => String(digests.slice(first - 1, last));
  return codeOf(a) === codeOf(b);
}

function digestsOf(document: TextDocument): string[] {
  return document
    .getText()
    .split(/\r?\n/)
    .map((line) => quickHash(Buffer.from(line)));
}
