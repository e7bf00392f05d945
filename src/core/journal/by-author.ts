import { groupBy, sumOf } from '../base/lists';
import type { Share } from '../ownership/sheet';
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

export type BranchShare = Share & { branch?: string };

/**
 * Each author's work in the file, with what is committed to a branch apart. Lines alone would not show
 * a new change that takes back a committed one, so in such a file the changes are counted.
 */
export function sharesByBranch({ shares, turns }: FileSummary): BranchShare[] {
  if (turns.every(({ branch }) => branch === undefined)) return shares;
  const groups = groupBy(turns, ({ author, branch }) => JSON.stringify([author, branch]));
  return [...groups.values()].map((group) => ({
    author: group[0]?.author,
    branch: group[0]?.branch,
    added: sumOf(group, ({ added }) => added),
    removed: sumOf(group, ({ removed }) => removed),
    inferred: sumOf(group, ({ evidence = 'observed' }) => Number(evidence !== 'observed')),
    time: Math.max(...group.map(({ time }) => time)),
  }));
}

export function uncommittedShares(file: FileSummary): Share[] {
  return file.isGenerated ? [] : sharesByBranch(file).filter(({ branch }) => branch === undefined);
}

/** The most recent writer first, and the unknown author last. Generated files are nobody's. */
export function totalsByAuthor(summaries: readonly FileSummary[]): AuthorTotals[] {
  const totals = new Map<string | undefined, AuthorTotals>();
  for (const file of summaries.toReversed()) {
    for (const { author, added, removed } of uncommittedShares(file)) {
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
