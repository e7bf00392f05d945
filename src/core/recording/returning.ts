import { sumOf } from '../base/lists';
import type { Journal } from '../journal/journal';
import type { Version } from '../journal/records';
import { contentAfter, distance, type History, historyOfSheet } from '../ownership/changes';
import { sheetOfHistory } from '../ownership/revise';
import { baseOf, contentOf, isAsBase, type Mark, type Sheet } from '../ownership/sheet';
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

  const history = historyOfSheet(sheet);
  if (before && !same) return afterReturn(historyOfSheet(before()), donors, sheet, mark);
  // What a move of HEAD uncovers lies beneath the changes that the file had already.
  const start = { ...history, revisions: [] };
  const known = withoutUnexplained(history, mark);
  if (!before && known.changes.length === sheet.changes.length) return sheet;
  const revision = { mark: before ? mark : { time: mark.time }, content: contentOf(sheet) };
  return sheetOfHistory(historyLike(before ? donors : [known, ...donors], start, revision));
}

function withoutUnexplained(history: History, mark: Mark): Sheet {
  const first = history.revisions[0]?.mark;
  const isUnexplained = first?.author === undefined && first?.time === mark.time;
  const from = isUnexplained ? 1 : 0;
  const base = contentAfter(history, from);
  return sheetOfHistory({ ...history, base, revisions: history.revisions.slice(from) });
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
