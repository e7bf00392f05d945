import { findConflicts, indexClaims } from '../claims/claim';
import type { Scope } from '../scope';
import { clip, someOf } from '../text/format';
import { quoted, word } from '../text/safe';
import { readRemoteRoster } from './remote-roster';

const MOST_HOLDERS = 3;

export function warnOfRemoteClaims(scope: Scope, paths: string[]): void {
  const { claims } = readRemoteRoster(scope.repo, scope.now());
  const held = indexClaims(
    scope.repo,
    claims.map((claim) => ({ ...claim, renewed: claim.since })),
  );
  const conflicts = findConflicts(held, '', paths);
  const holders = [...new Set(conflicts.map(({ holder }) => holder))];
  for (const holder of holders.slice(0, MOST_HOLDERS)) {
    const theirs = conflicts.filter((each) => each.holder === holder);
    const heldPaths = someOf([...new Set(theirs.map(({ heldPath }) => heldPath))], 3);
    const note = theirs[0]?.note ? ` (${quoted(clip(theirs[0].note, 100))})` : '';
    scope.warn(
      `${word(holder)} holds ${heldPaths} in another checkout${note}. Your claim stands, but your changes may conflict when they merge.`,
    );
  }
}
