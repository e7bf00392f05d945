import { sheetOf } from '../journal/content';
import type { Entry } from '../journal/entry';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import { baseOf, committed, isSameContent, type Sheet } from '../journal/sheet';
import { sumOf } from '../lists';
import { coveredBy } from '../repo/overlap';
import type { Authors } from './authors';

/** How much of a file some authors changed. */
export interface PortionSummary {
  path: string;
  added: number;
  removed: number;
  isWhole?: boolean;
  /** Some of it is only inferred to be theirs. */
  isInferred?: boolean;
}

/** Some authors' part in one changed file. */
export interface Portion {
  path: string;
  summary: PortionSummary;
  written?: number;
  entry: Entry;
  sheet: Sheet;
  /** The sheet once the part is committed. Its base is HEAD plus the part. */
  after: Sheet;
}

/** The authors' uncommitted work at or under `paths`, in order of path. */
export function portionsOf(
  journal: Journal,
  authors: Authors,
  paths: readonly string[],
): Portion[] {
  const isWanted = coveredBy(journal.repo, paths);
  const isTheirs = madeBy(authors);
  const portions: Portion[] = [];
  for (const { path, shares, isWhole, isGenerated } of journal.summaries()) {
    const own = shares.filter(isTheirs);
    const entry = isWanted(path) && (own.length > 0 || isGenerated) && journal.entry(path);
    if (!entry) continue;
    const sheet = sheetOf(journal, entry);
    // A generated file goes whole with the work of anyone who had a hand in it.
    const hadAHand = sheet.slots[0]?.layers.some(({ mark }) => isTheirs(mark));
    const after = committed(sheet, isGenerated && hadAHand ? () => true : isTheirs);
    if (isSameContent(baseOf(after), baseOf(sheet))) continue;

    const sum = (key: 'added' | 'removed' | 'inferred') => sumOf(own, (share) => share[key]);
    const isInferred = sum('inferred') > 0 || undefined;
    const summary = { path, added: sum('added'), removed: sum('removed'), isWhole, isInferred };
    const written = isGenerated ? 0 : Math.max(...own.map(({ time }) => time));
    portions.push({ path, summary, written, entry, sheet, after });
  }
  return portions.sort((a, b) => (a.path < b.path ? -1 : 1));
}
