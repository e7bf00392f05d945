import type { FileSummary } from './records';

/** What people type, and are shown, for changes that have no known author. */
export const UNKNOWN = 'unknown';

export interface AuthorTotals {
  /** Absent when unknown. */
  author?: string;
  files: number;
  added: number;
  removed: number;
}

/** The most recent writer first, and the unknown author last. Generated files are nobody's. */
export function totalsByAuthor(summaries: readonly FileSummary[]): AuthorTotals[] {
  const totals = new Map<string | undefined, AuthorTotals>();
  for (const { shares, isGenerated } of summaries.toReversed()) {
    for (const { author, added, removed } of isGenerated ? [] : shares) {
      const sum = totals.get(author) ?? { author, files: 0, added: 0, removed: 0 };
      totals.set(author, {
        author,
        files: sum.files + 1,
        added: sum.added + added,
        removed: sum.removed + removed,
      });
    }
  }
  return [...totals.values()].sort(
    (a, b) => Number(a.author === undefined) - Number(b.author === undefined),
  );
}
