import { groupBy, sumOf } from '../core/base/lists';
import { oneLine } from '../core/base/safe-text';
import type { Branch } from '../core/journal/branches';
import {
  type AuthorTotals,
  type BranchShare,
  sharesByBranch,
  totalsByAuthor,
  uncommittedShares,
} from '../core/journal/by-author';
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
  for (const file of byPath(summaries)) {
    for (const share of uncommittedShares(file)) lists.get(share.author)?.push(fileOf(file, share));
  }
  return totals.map((each) => {
    return { ...each, listed: lists.get(each.author)?.slice(0, mostListed) ?? [] };
  });
}

/** A branch, with its commits' part in the working tree. */
export interface BranchWork
  extends Omit<AuthorWork, 'author'>,
    Pick<Branch, 'name' | 'members' | 'parent'> {
  /** Whom it is listed under. */
  author: string;
  isParked: boolean;
  isMerged: boolean;
  hasCommits: boolean;
}

/** A merged branch is listed only while someone is still on it. */
export function workByBranch(
  summaries: readonly FileSummary[],
  branches: Branch[],
  mostListed: number,
): BranchWork[] {
  const shown = branches.filter(({ isMerged, members }) => !isMerged || members.length > 0);
  const shares = (shown.length > 0 ? byPath(summaries) : []).flatMap((file) =>
    sharesByBranch(file).map((share) => ({ ...fileOf(file, share), branch: share.branch })),
  );
  return shown.map(({ name, author, members, parent, parked, isMerged = false, base, tip }) => {
    const own = shares.filter(({ branch }) => branch === name);
    const listed = [...groupBy(own, ({ path }) => path).values()].map((group) => {
      return { ...(group[0] as AuthoredFile), ...sumCounts(group) };
    });
    return {
      ...{ name, author: members[0] ?? author, members, parent },
      ...{ isParked: parked !== undefined, isMerged, hasCommits: base !== tip },
      ...sumCounts(listed),
      files: listed.length,
      listed: listed.slice(0, mostListed),
    };
  });
}

function byPath(summaries: readonly FileSummary[]): FileSummary[] {
  return summaries.toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

function fileOf(
  { path, status }: FileSummary,
  { added, removed, inferred, time }: BranchShare,
): AuthoredFile {
  return { path, status, added, removed, isInferred: inferred > 0, time };
}

function sumCounts(files: AuthoredFile[]) {
  return {
    added: sumOf(files, ({ added }) => added),
    removed: sumOf(files, ({ removed }) => removed),
  };
}

/** "committed · stacked on x". */
export function describeBranch({ parent, isParked, isMerged, hasCommits }: BranchWork): string {
  if (isMerged) return t('merged');
  const state = isParked ? t('parked') : hasCommits ? t('committed') : t('no commit yet');
  return parent === undefined ? state : `${state} · ${t('stacked on {0}', oneLine(parent))}`;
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
