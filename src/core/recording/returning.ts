import { sumOf } from '../base/lists';
import type { Journal } from '../journal/journal';
import type { Version } from '../journal/records';
import { contentAfter, distance, type History, historyOfSheet } from '../ownership/changes';
import { sheetOfHistory } from '../ownership/revise';
import {
  baseOf,
  contentOf,
  isAsBase,
  isSameContent,
  type Mark,
  type Sheet,
} from '../ownership/sheet';
import { historyLike } from '../ownership/trace';
import { readableSheet } from './next-sheet';

/** What is known of a file as it is being recorded. */
interface Situation {
  /** Its latest versions, newest first. */
  versions: Version[];
  /** The id of its bytes now. */
  content: string | undefined;
  /** Gives the sheet that the change was made on, unless HEAD has moved under the file. */
  before: (() => Sheet) | undefined;
}

/** Gives work that comes back, as from a stash or by a soft reset, the authors that it had before. */
export function withEarlierAuthors(
  journal: Journal,
  sheet: Sheet,
  mark: Mark,
  { versions, content, before }: Situation,
): Sheet {
  if (isAsBase(sheet)) return sheet;
  // If an author was seen to write these lines, they are that author's. The exception is lines that
  // someone had overwritten, which return to whoever lost them.
  const isSeen = mark.evidence === 'observed' && before !== undefined;
  const ended = versions.flatMap((version, at) => {
    const next = versions[at - 1];
    const mayReturn = next && version.sheet && (isSeen ? next.losses : next.cause !== 'undo');
    const hasLeft = next && (!next.sheet || next.cause === 'head');
    return mayReturn ? [{ version, hasLeft }] : [];
  });
  const same = ended.find(({ version }) => version.content === content);
  const left = ended.filter(({ hasLeft }) => hasLeft && !isSeen);
  const donors = [...(same ? [same] : []), ...left].flatMap(
    ({ version }) => readableSheet(journal, version) ?? [],
  );
  if (donors.length === 0) return sheet;

  if (!before) return afterHeadMove(donors, sheet, mark);
  if (!same) return afterReturn(historyOfSheet(before()), donors, sheet, mark);
  const [exact] = donors;
  const isAsThen = (side: typeof baseOf) => exact && isSameContent(side(exact), side(sheet));
  if (exact && isAsThen(baseOf) && isAsThen(contentOf)) return exact;
  const start = { form: sheet, base: baseOf(sheet), revisions: [] };
  return sheetOfHistory(historyLike(donors, start, { mark, content: contentOf(sheet) }));
}

/** What a move of HEAD uncovers has no author yet, and lies beneath the changes that the file had. */
function afterHeadMove(donors: Sheet[], sheet: Sheet, { time }: Mark): Sheet {
  const history = historyOfSheet(sheet);
  const [first, ...later] = history.revisions;
  if (!first || first.mark.author !== undefined || first.mark.time !== time) return sheet;
  const traced = historyLike(donors, { ...history, revisions: [] }, first);
  if (traced.revisions.every(({ mark }) => mark === first.mark)) return sheet;
  return sheetOfHistory({ ...history, revisions: [...traced.revisions, ...later] });
}

/** Takes each donor of which more than half is back. Less likeness than that may be chance. */
function afterReturn(start: History, donors: Sheet[], sheet: Sheet, mark: Mark): Sheet {
  const revision = { mark, content: contentOf(sheet) };
  const returned = donors.filter((donor) => {
    const traced = historyLike([donor], start, revision);
    const regained = sumOf([...traced.revisions.entries()], ([at, { mark: by, content }]) =>
      at < start.revisions.length || by === mark ? 0 : distance(contentAfter(traced, at), content),
    );
    return regained * 2 > distance(baseOf(donor), contentOf(donor));
  });
  return returned.length > 0 ? sheetOfHistory(historyLike(returned, start, revision)) : sheet;
}
