import { headBranch } from '../git/head';
import { withoutChange } from '../ownership/merge';
import { withLostWork } from '../ownership/recover';
import { baseOf, type Content, contentOf, isSameContent } from '../ownership/sheet';
import { syntaxOf } from '../ownership/syntax';
import type { Journal } from './journal';
import { madeBy } from './queries';
import type { Recorded, Version } from './records';
import { sheetOf, versionsOf } from './versions';

const VERSIONS_SEARCHED = 100;

/** Work that one version took from a file, and that is still missing. */
export interface OpenLoss {
  /** The version that holds the work, and the one after it, which took it. */
  lost: Version;
  damaging: Version;
  losers: NonNullable<Losers>;
  /** The file as it is now, with that work back. */
  repaired: Content;
  /** One of its states has no lines, so only the lost version as a whole can come back. */
  isWhole: boolean;
  /** Some of the work is where the file has been edited since. Those edits stay. */
  hasConflict: boolean;
}

/** Whose work is meant. Without a list, everyone's that was lost by accident. */
export type Losers = readonly (string | undefined)[] | undefined;

/** Whose work the version took. */
export function losersIn(
  { losses = [], isDiscard, isDeliberate, author }: Version,
  wanted: Losers,
) {
  const all = [...losses.map((loss) => loss.author), ...(isDiscard ? [author] : [])];
  if (wanted) return all.filter((loser) => wanted.includes(loser));
  return isDeliberate ? [] : all;
}

/** Whether the version was made on another branch than HEAD is on. */
export function isOfOtherBranch({ repo }: Journal, { branch }: Version): boolean {
  const current = branch && headBranch(repo);
  return current !== undefined && current !== branch;
}

/**
 * The losses of one file that a restore would still bring back, newest first. One is over once the
 * work has been back, or its lines were edited. `versions` are the file's, newest first.
 */
export function* openLosses(
  journal: Journal,
  versions: readonly Version[],
  wanted?: Losers,
): Generator<OpenLoss> {
  for (const [at, damaging] of versions.entries()) {
    const lost = versions[at + 1];
    const entry = journal.entry(damaging.path);
    const losers = losersIn(damaging, wanted);
    const isKept = lost?.number === damaging.number - 1;
    if (!lost || !isKept || !entry || losers.length === 0 || isOfOtherBranch(journal, lost))
      continue;

    // Another accident says nothing about this one, since it may be restored in its turn.
    const edits = versions.slice(0, at).filter((each) => losersIn(each, undefined).length === 0);
    const loss = follow(journal, { lost, damaging }, losers, [...edits.reverse(), entry]);
    if (loss) yield loss;
  }
}

/** Whether work that someone else took from the file after `since` is still missing. */
export function hasRecentLoss(journal: Journal, path: string, since: number): boolean {
  for (const { damaging } of openLosses(journal, versionsOf(journal, path, VERSIONS_SEARCHED))) {
    if (damaging.time < since) break;
    if (damaging.losses && damaging.cause !== 'undo') return true;
  }
  return false;
}

/** Carries the repair of a loss through the states that the file had later. */
function follow(
  journal: Journal,
  { lost, damaging }: Pick<OpenLoss, 'lost' | 'damaging'>,
  losers: NonNullable<Losers>,
  later: Recorded[],
): OpenLoss | undefined {
  const isWhole = [lost, damaging, ...later].some((each) => each.isWhole);
  const contentAt = (recorded: Recorded): Content => {
    const { mode, lines } = contentOf(sheetOf(journal, recorded));
    return { mode, lines: isWhole && mode ? [recorded.content ?? ''] : lines };
  };
  let after = contentAt(damaging);
  let repaired = isWhole
    ? contentAt(lost)
    : withLostWork(sheetOf(journal, lost), after, {
        isLost: madeBy(losers),
        isLeftOut: madeBy(
          [...(damaging.losses ?? []), ...(damaging.isRewind ? [damaging] : [])].map(
            ({ author }) => author,
          ),
        ),
        mayBeStale: damaging.evidence === 'observed' && !damaging.isDeliberate,
      });

  let hasConflict = false;
  const form = { isWhole, syntax: syntaxOf(lost.path) };
  for (const recorded of later) {
    const now = contentAt(recorded);
    // A deleted file that is there again is compared with the base that both grew from.
    const isRecreated = !isWhole && !after.mode && now.mode && lost.basis.mode;
    if (isRecreated) after = baseOf(sheetOf(journal, lost));
    const merged = withoutChange({ before: repaired, after, now }, form);
    if (isSameContent(merged.content, now)) return undefined;
    hasConflict ||= merged.conflictLine !== undefined;
    [repaired, after] = [merged.content, now];
  }
  return { lost, damaging, losers, repaired, isWhole, hasConflict };
}
