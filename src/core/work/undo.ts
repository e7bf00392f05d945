import { MINUTE, someOf } from '../base/format';
import { sumOf } from '../base/lists';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { refuseDuringOperation } from '../git/folders';
import { writeIndexEntries } from '../git/staging';
import { waitForCommit } from '../journal/committing';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import { baseToken, sheetOf } from '../journal/versions';
import { everythingIn, revise } from '../ownership/revise';
import {
  contentOf,
  isSameContent,
  type Mark,
  type MarkTest,
  type Sheet,
  sharesOf,
  undone,
} from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { announce } from './announce';
import { checkHolds } from './holds';
import { imageOf, type Rewrite, rewriteFiles } from './rewrite';
import { actingOn, type SelectedCounts, showAuthor, stateWithCaller } from './selection';
import { indexAfterUndo } from './shared-index';

export interface Undone {
  files: SelectedCounts[];
  /** Files with changes that are only inferred to be the author's, and that were not named. */
  inferred: string[];
  /** Files whose content is not recorded, so that an undo could not be reversed. */
  unrecorded: string[];
}

/** Takes back one author's lines at or under `paths`. Without paths, all that were observed. */
export async function undoWork(
  scope: Scope,
  caller: Caller,
  { paths, by }: { paths: readonly string[]; by?: string },
): Promise<Undone> {
  const { actor, authors } = actingOn(await stateWithCaller(scope, caller), caller, by);
  refuseDuringOperation(scope.repo, 'Nothing was undone');
  await waitForCommit(scope, MINUTE);
  const { journal } = await recordAndTell(scope);
  const isWanted = coveredBy(scope.repo, paths.length > 0 ? paths : ['']);
  const isTheirs = madeBy(authors);
  const isTaken: MarkTest = (mark) =>
    isTheirs(mark) && (paths.length > 0 || mark.evidence !== 'inferred');
  const mark: Mark = { author: actor, evidence: 'observed', time: scope.now() };

  const result: Undone = { files: [], inferred: [], unrecorded: [] };
  const rewrites: (Rewrite & { written: number })[] = [];
  for (const { path, shares, isOverLimit } of journal.summaries()) {
    const own = shares.filter(isTheirs);
    if (own.length === 0 || !isWanted(path)) continue;
    if (paths.length === 0 && own.some(({ inferred }) => inferred > 0)) result.inferred.push(path);
    const planned = isOverLimit ? 'unrecorded' : await planUndo(journal, path, isTaken, mark);
    if (planned === 'unrecorded') result.unrecorded.push(path);
    else if (planned) {
      rewrites.push({ ...planned.rewrite, written: Math.max(...own.map(({ time }) => time)) });
      result.files.push(planned.summary);
    }
  }
  if (rewrites.length === 0) return result;

  await checkHolds(scope, { caller, authors, command: 'undo' }, rewrites);
  const refs = rewrites.map(({ path }) => path);
  const staged = await indexAfterUndo(journal, refs, isTaken);
  await rewriteFiles(scope, rewrites, mark, 'undo');
  await writeIndexEntries(scope.repo, staged);
  const [author] = authors;
  const whose = author === actor ? 'own changes' : `the changes of ${showAuthor(author)}`;
  await announce(scope, caller, { kind: 'undo', text: `undid ${whose} in ${someOf(refs)}`, refs });
  return result;
}

async function planUndo(journal: Journal, path: string, isTaken: MarkTest, mark: Mark) {
  const entry = journal.entry(path);
  if (!entry) return undefined;
  const sheet = sheetOf(journal, entry);
  const intended = undone(sheet, isTaken);
  const content = contentOf(intended);
  if (isSameContent(content, contentOf(sheet))) return undefined;
  const image = await imageOf(journal, { path, entry }, content, sheet.isWhole);
  if (content.mode !== undefined && !image) return 'unrecorded';

  const rewrite: Rewrite = {
    path,
    entry,
    image,
    taken: everythingIn(sheet).filter(({ owner }) => isTaken(owner)),
    isAsInHead: sheet.isWhole && content.lines[0] === baseToken(entry.basis),
    // The written file may differ from the plan by a line ending after its former last line.
    sign: (found) =>
      found.isWhole === intended.isWhole ? revise(intended, contentOf(found), mark).sheet : found,
  };
  return { rewrite, summary: summaryOf(path, sheet, isTaken) };
}

function summaryOf(path: string, sheet: Sheet, isTaken: MarkTest): SelectedCounts {
  const shares = sharesOf(undone(sheet, (mark) => !isTaken(mark)));
  return {
    path,
    added: sumOf(shares, ({ added }) => added),
    removed: sumOf(shares, ({ removed }) => removed),
    isWhole: sheet.isWhole || undefined,
  };
}
