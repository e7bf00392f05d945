import { MINUTE } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Journal } from '../journal/journal';
import { openLosses } from '../journal/lost-work';
import type { FileSummary, Version } from '../journal/records';
import { whoseLinesAreIn } from '../journal/staged';
import { sheetOf, versionsOf } from '../journal/versions';
import { readWorkingFile } from '../journal/working-file';
import { type Share, sharesOf } from '../ownership/sheet';
import { whoseLinesWouldGo } from '../recording/next-sheet';
import type { Effect } from '../shell/model/effects';
import type { Claim } from '../state/model/claim';
import { placesChanged } from './edits';
import { type Act, type Hold, type Holds, type Ruling, rulingFor } from './holds';
import { takesBackOwnCommits } from './own-commits';
import { type CheckoutPlan, movesEveryone } from './plan';

/** One way in which a call would harm someone's work. */
export interface Finding {
  verdict: Exclude<Ruling, 'allow'>;
  hold: Hold;
  act: Act;
  /** Absent when the author is unknown. */
  holder?: string;
  path: string;
  program: string;
  claim?: Claim;
  isOverLimit?: boolean;
  /** Absent when it is HEAD that would change under them. */
  action?: Effect['action'];
}

/** What `pair allow` permits. */
export const ALLOWABLE: Effect['action'][] = ['edit', 'overwrite', 'stage', 'commit'];

type Candidate = Omit<Finding, 'verdict'> & { verdict: Ruling };

/** The lines of one file that an effect would take, commit or set aside. */
interface FileAtRisk {
  file: FileSummary;
  shares: Share[];
}

/** Applies the guard's table. The plan's paths must have been recorded just before. */
export async function judge(
  plan: CheckoutPlan,
  journal: Journal,
  holds: Holds,
  caller: string,
): Promise<Finding[]> {
  const inIndex = await stagedShares(plan, journal, holds);
  const sharesIn = (effect: Effect, file: FileSummary) =>
    effect.action === 'commit' && effect.version === 'index'
      ? (inIndex.get(file.path) ?? [])
      : sharesAtRisk(effect, file, journal, holds, caller);

  const candidates: Candidate[][] = [];
  for (const planned of plan.effects) {
    const effect = asWhatItChanges(planned, journal, caller);
    if (effect.stashedAt !== undefined) {
      candidates.push(againstStashed(effect, effect.stashedAt, journal, holds));
      continue;
    }
    const atRisk: FileAtRisk[] = [];
    for (const file of filesOf(effect, journal)) {
      const shares = await sharesIn(effect, file);
      const countsUnknown = ({ time }: Share) => !takesUnknownFreely(effect, file, time, holds);
      atRisk.push({
        file,
        shares: shares.filter((each) => each.author !== undefined || countsUnknown(each)),
      });
    }
    candidates.push(againstEffect(effect, atRisk, holds, () => journal.hasAuthor(caller)));
  }
  const isHarmless = await takesBackOwnCommits(plan, holds);
  for (const change of isHarmless ? [] : plan.headChanges.filter(movesEveryone)) {
    candidates.push(againstEveryone(change.program, journal, holds));
  }
  return candidates.flat().filter((each): each is Finding => each.verdict !== 'allow');
}

/** Lines without an author may be rewritten, and what a server logs into the caller's file is the caller's. */
function takesUnknownFreely(
  effect: Effect,
  file: FileSummary,
  time: number,
  holds: Holds,
): boolean {
  const isRewrite = effect.action === 'overwrite' && effect.content?.length && !file.isOverLimit;
  const isOwnFile = file.status === 'added' && file.turns.some(({ author }) => holds.isOwn(author));
  return Boolean(isRewrite) || (isOwnFile && holds.wasInBackground(time));
}

/** A whole file that only rewords the lines of others is an edit. One that lacks them is not. */
function asWhatItChanges(effect: Effect, journal: Journal, caller: string): Effect {
  if (effect.action !== 'overwrite' || !effect.content) return effect;
  const losses = whoseLinesWouldGo(journal, effect.path, effect.content, caller);
  const isRewording =
    losses.length > 0 &&
    losses.every(({ kind }) => kind === 'replaced') &&
    placesChanged(readWorkingFile(effect.repo, effect.path).bytes, effect.content) !== undefined;
  return isRewording ? { ...effect, action: 'edit' } : effect;
}

function againstEffect(
  effect: Effect,
  atRisk: FileAtRisk[],
  holds: Holds,
  hasOwnLines: () => boolean,
): Candidate[] {
  const act = actOf(effect);
  // An agent may commit its own lines in a file that someone has claimed since.
  const isOwnCommit =
    act === 'commit' &&
    atRisk.every(({ shares }) => shares.every(({ author }) => holds.isOwn(author)));
  const candidates = [
    // A build may clear its output in a folder that someone has claimed.
    ...(isOwnCommit || effect.isInScript ? [] : againstPath(effect, holds)),
    ...atRisk.flatMap(({ file, shares }) => againstLines(effect.program, act, file, shares, holds)),
    ...(effect.action === 'discard'
      ? atRisk.flatMap(({ file }) => againstSiblings(effect, file, holds))
      : []),
  ];
  // A chat with work of its own has another task, and `git commit -a` would mix the two.
  const mayFollowOn = act !== 'commit' || !hasOwnLines();
  const isAllowed = ({ hold, holder, path }: Candidate) =>
    hold !== 'unsaved' &&
    ALLOWABLE.includes(effect.action) &&
    holds.isAllowedBy(holder, path, mayFollowOn);
  // Staging does no harm until the commit, which asks then.
  return candidates
    .filter((each) => each.verdict !== 'allow' && !isAllowed(each))
    .filter(({ verdict }) => effect.action !== 'stage' || verdict === 'refuse')
    .map((each) => ({ ...each, action: effect.action }));
}

/** A stash is dated by the second, and is recorded when the call that made it ends. */
const STASH_RECORDED_WITHIN_MS = 10 * MINUTE;

/** Others' lines that this session has stashed, and that have not come back. */
function againstStashed(
  { path, program }: Effect,
  stashedAt: number,
  journal: Journal,
  holds: Holds,
): Candidate[] {
  const isStashing = ({ author, time }: Version) =>
    holds.isOwn(author) && time >= stashedAt && time - stashedAt < STASH_RECORDED_WITHIN_MS;
  const losses = [...openLosses(journal, versionsOf(journal, path))].filter(({ damaging }) =>
    isStashing(damaging),
  );
  return losses
    .flatMap(({ lost }) =>
      againstLines(program, 'discard', { path }, sharesOf(sheetOf(journal, lost)), holds),
    )
    .map((each) => ({ ...each, action: 'discard' }));
}

function actOf(effect: Effect): Act {
  switch (effect.action) {
    case 'edit':
    case 'set-aside':
      return effect.action;
    case 'stage':
    case 'commit':
      return 'commit';
    case 'move':
      return effect.to?.repo.root === effect.repo.root ? 'set-aside' : 'discard';
    default:
      return 'discard';
  }
}

function filesOf({ path, isFolder }: Effect, journal: Journal): FileSummary[] {
  const isInside = coveredBy(journal.repo, [path]);
  const files = isFolder
    ? journal.summaries().filter((file) => isInside(file.path))
    : [journal.summary(path)];
  return files.filter((file): file is FileSummary => file !== undefined && !file.isGenerated);
}

/** Where the new content is known, only the lines that it lacks are at risk. */
async function sharesAtRisk(
  effect: Effect,
  file: FileSummary,
  journal: Journal,
  holds: Holds,
  caller: string,
): Promise<Share[]> {
  if (effect.action !== 'edit' && effect.action !== 'overwrite') return file.shares;
  if (!effect.content || file.isOverLimit) return effect.action === 'edit' ? [] : file.shares;
  if (file.shares.every(({ author }) => holds.isOwn(author))) return [];
  const losers = whoseLinesWouldGo(journal, file.path, effect.content, caller).map(
    ({ author }) => author,
  );
  return file.shares.filter(({ author }) => losers.includes(author));
}

async function stagedShares(
  plan: CheckoutPlan,
  journal: Journal,
  holds: Holds,
): Promise<Map<string, Share[]>> {
  const files = plan.effects
    .filter((effect) => effect.action === 'commit' && effect.version === 'index')
    .flatMap((effect) => filesOf(effect, journal));
  const shared = files.filter(({ shares }) => shares.some(({ author }) => !holds.isOwn(author)));
  if (shared.length === 0) return new Map();
  return whoseLinesAreIn(
    journal,
    shared.map(({ path }) => path),
    'index',
  );
}

function againstLines(
  program: string,
  act: Act,
  file: Pick<FileSummary, 'path' | 'isOverLimit'>,
  shares: Share[],
  holds: Holds,
): Candidate[] {
  return shares
    .filter(({ author }) => !holds.isOwn(author))
    .map(({ author, time }) => {
      const hold = holds.onLines(author, time, act);

      return {
        verdict: rulingFor(hold, act, !file.isOverLimit),
        hold,
        act,
        holder: author,
        path: file.path,
        program,
        isOverLimit: file.isOverLimit,
      };
    });
}

/** A sibling's lines must not become fair game at the moment that it finishes first. */
function againstSiblings(
  { program }: Effect,
  { path, turns }: FileSummary,
  holds: Holds,
): Candidate[] {
  const [hold, act] = ['idle-touch', 'discard'] as const;
  return holds.finishedSiblingsIn(turns).map((holder) => {
    return { verdict: rulingFor(hold, act), hold, act, holder, path, program };
  });
}

function againstPath(effect: Effect, holds: Holds): Candidate[] {
  const act = actOf(effect);
  const paths =
    effect.action === 'move' && effect.to?.repo.root === effect.repo.root
      ? [effect.path, effect.to.path]
      : [effect.path];
  return paths.flatMap((path) =>
    holds.onPath(path).map((held) => ({
      ...held,
      verdict: rulingFor(held.hold, act),
      act,
      path: held.path.length > path.length ? held.path : path,
      program: effect.program,
    })),
  );
}

function againstEveryone(program: string, journal: Journal, holds: Holds): Candidate[] {
  const act = 'set-aside';
  const files = journal.summaries().filter(({ isGenerated }) => !isGenerated);
  return [
    ...files.flatMap((file) => againstLines(program, act, file, file.shares, holds)),
    ...holds.all.map(
      (held): Candidate => ({ ...held, verdict: rulingFor(held.hold, act), act, program }),
    ),
  ];
}
