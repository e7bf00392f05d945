import { type AuthorTotals, totalsByAuthor } from '../core/journal/by-author';
import type { FileSummary } from '../core/journal/records';
import { t } from './l10n';

/** One author's part in one file. */
export interface AuthoredFile extends Pick<FileSummary, 'path' | 'status'> {
  added: number;
  removed: number;
  isInferred: boolean;
  time: number;
}

export interface AuthorWork extends AuthorTotals {
  /** By path. */
  listed: AuthoredFile[];
}

/** The uncommitted work of each author, as the editor and the dashboard list it. */
export function workByAuthor(summaries: readonly FileSummary[], mostListed: number): AuthorWork[] {
  const totals = totalsByAuthor(summaries);
  const lists = new Map(totals.map(({ author }) => [author, [] as AuthoredFile[]]));
  const inOrder = summaries.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  for (const { path, status, shares, isGenerated } of inOrder) {
    for (const { author, added, removed, inferred, time } of isGenerated ? [] : shares) {
      lists.get(author)?.push({ path, status, added, removed, isInferred: inferred > 0, time });
    }
  }
  return totals.map((each) => {
    return { ...each, listed: lists.get(each.author)?.slice(0, mostListed) ?? [] };
  });
}

export function countFiles(count: number): string {
  return count === 1 ? t('1 file') : t('{0} files', count);
}

/** "2 files +3 −1". */
export function describeWork(work: Omit<AuthorTotals, 'author'>): string {
  return `${countFiles(work.files)} ${showLineCounts(work)}`.trim();
}

/** "+3 −1". Empty for a change that has no lines, as in a binary file. */
export function showLineCounts({ added, removed }: { added: number; removed: number }): string {
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(' ');
}
