import type { Journal } from '../journal/journal';
import type { Basis, GivenSheet, Version } from '../journal/records';
import { baseToken, cleanSheetOf, sheetOf } from '../journal/versions';
import type { WorkingFile } from '../journal/working-file';
import { type Loss, lossesIn, type Revised, revise } from '../ownership/revise';
import type { Mark, Sheet } from '../ownership/sheet';
import { contentOf, isAsBase, isSameContent } from '../ownership/sheet';
import { hasSameBase, type NextContent, nextSheet, readableSheet } from './next-sheet';
import { withEarlierAuthors } from './returning';

/** A file as it was just read, and who made it so. */
export interface FileUpdate {
  path: string;
  basis: Basis;
  file: WorkingFile;
  mark: Mark;
  /** Git finds the file unchanged. Needed only where the journal cannot compare it with HEAD. */
  isAsInHead?: boolean;
  /** What it no longer holds is safe elsewhere: in a commit, or under another name. */
  isHarmless?: boolean;
  /** Whether its author meant to change the lines that these losses are of. */
  isDeliberate?(losses: Loss[]): boolean;
  /** It is an edit or a rename. Any other way back to HEAD's content is a discard, and ends all changes. */
  isOnTop?: boolean;
  isRewind?: boolean;
  /** Its sheet, where it was just renamed. */
  carried?: Sheet;
  given?: GivenSheet;
}

/** A file's new sheet, and how the version that holds it is to be described. */
export interface Outcome extends Pick<Version, 'cause' | 'isDeliberate' | 'isCarried'> {
  sheet: Sheet;
  mark: Mark;
  /** With those of the version's own author. */
  losses: Loss[];
  revised: Pick<Revised, 'hunks' | 'extended'>;
}

/** The outcome that Pair planned for the file, if that has come about. */
export function plannedOutcome(journal: Journal, next: NextContent): Outcome | undefined {
  const { path, basis, isWhole, content, id } = next;
  const entry = journal.entry(path);
  const plan = entry?.planned;
  if (!plan || plan.base !== baseToken(basis) || isWhole !== Boolean(plan.isWhole))
    return undefined;
  const isDue = plan.head
    ? plan.head === journal.header.head && entry.content === id
    : plan.content === id;
  if (!isDue) return undefined;

  const { mark, cause, losses = [], isDeliberate } = plan;
  const planned = sheetOf(journal, { path, basis, isWhole, sheet: plan.sheet });
  // The bytes leave the mode open, so the file may still differ from the plan.
  const { sheet, hunks } = revise(planned, { mark, content });
  const written = entry.content === id ? hunks : nextSheet(journal, entry, next, mark).hunks;
  return { sheet, mark, cause, losses, isDeliberate, revised: { hunks: written, extended: [] } };
}

/** The outcome of a move of branches or HEAD. What was written since it was planned lies on top. */
export function givenOutcome(
  journal: Journal,
  { given, file, mark: writer }: FileUpdate,
  next: NextContent,
  { inTurn }: { inTurn(mark: Mark): Mark },
): Outcome | undefined {
  const { path, basis, isWhole, content } = next;
  if (!given || given.oid !== basis.oid || isWhole !== Boolean(given.isWhole)) return undefined;
  const planned = sheetOf(journal, { path, basis, isWhole, sheet: given.sheet });
  // A file over the size limit is known by its stat, which no plan can foresee.
  const lastMark = file.mode && !file.bytes ? planned.changes.at(-1)?.mark : undefined;
  const isWrittenSince = !lastMark && !isSameContent(contentOf(planned), content);
  const late = lastMark ?? (isWrittenSince ? inTurn(writer) : writer);
  const revised = revise(planned, { mark: late, content });
  const { sheet } = revised;
  const { mark, cause } = given;
  // A commit leaves the file as it is, so the whole of this version is the late writer's.
  if (isWrittenSince && cause === 'assign' && writer.author !== undefined) {
    return { sheet, mark: late, losses: lossesIn(revised.taken), revised };
  }
  const { hunks } = nextSheet(journal, journal.entry(path), next, mark);
  return { sheet, mark, cause, isCarried: true, losses: [], revised: { hunks, extended: [] } };
}

/** The outcome of a change that someone else than Pair made, or of a move of HEAD. */
export function foundOutcome(
  journal: Journal,
  update: FileUpdate,
  next: NextContent,
  { versions, inTurn }: { versions: Version[]; inTurn(mark: Mark): Mark },
): Outcome {
  const { path, basis, isWhole, id } = next;
  const entry = journal.entry(path);
  const wasChanged = entry?.sheet !== undefined;
  const isRebased = entry !== undefined && !hasSameBase(entry.basis, basis);
  const isHeadMove = isRebased && entry.content === id;
  const mark = isHeadMove ? { time: update.mark.time } : inTurn(update.mark);
  const revised = nextSheet(journal, entry, next, mark);

  const before = () =>
    (entry?.sheet && readableSheet(journal, entry)) ||
    cleanSheetOf(journal, { path, basis, isWhole });
  const isUncovered = isHeadMove || (isRebased && wasChanged);
  const situation = { versions, content: id, before: isUncovered ? undefined : before };
  const isDiscarded = entry?.content !== id && !update.isOnTop && isAsBase(revised.sheet);
  const found = isDiscarded ? { ...revised.sheet, changes: [] } : revised.sheet;
  const isOnlyTouched = entry?.content === id && !isRebased;
  const traced = () =>
    isOnlyTouched ? found : withEarlierAuthors(journal, found, mark, situation);
  const sheet = update.carried?.isWhole === isWhole ? update.carried : traced();

  const isRegenerated = basis.isGenerated && sheet.changes.length > 0;
  const losses = update.isHarmless || isHeadMove || isRegenerated ? [] : lossesIn(revised.taken);
  const others = losses.filter(({ author }) => author !== mark.author);
  const isDeliberate = (others.length > 0 && update.isDeliberate?.(others)) || undefined;
  const cause = isHeadMove && wasChanged ? 'head' : undefined;
  return { sheet, mark, cause, losses, isDeliberate, revised };
}
