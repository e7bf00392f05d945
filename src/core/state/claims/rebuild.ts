import { isString } from '../../base/json';
import { coveredBy, PathIndex } from '../../base/overlap';
import type { Repo } from '../../base/repo';
import type { BoardEvent } from '../board/event';
import { readBoard } from '../board/reader';
import { type Claim, findConflicts, indexClaims, withoutPaths } from '../model/claim';
import { resolveStoredPath } from '../model/claims-file';
import { withGranted } from './changes';

/** Some 20,000 events. The fold runs under the lock, so it must stay brief. */
const LOOK_BACK_BYTES = 4 * 1024 * 1024;

/**
 * Adds to the entries that survived in a damaged claims.json those that the board still shows.
 * Renewals are not on the board, so each counts as renewed when its holder was last active.
 */
export function rebuildClaims(
  repo: Repo,
  survivors: Claim[],
  lastSeen: ReadonlyMap<string, number>,
): Claim[] {
  const lastActive = new Map(lastSeen);
  const resolved = new Map<string, string | undefined>();
  const resolve = (ref: string) => {
    if (!resolved.has(ref)) resolved.set(ref, resolveStoredPath(repo, ref));
    return resolved.get(ref) ?? [];
  };

  let claims: Claim[] = [];
  readBoard(repo, (board) => {
    for (const { event } of board.forwards(board.offsetBack(LOOK_BACK_BYTES))) {
      const time = Date.parse(event.ts);
      if (Number.isNaN(time)) continue;
      const isOwnAct = event.data?.reason === undefined;
      if (isOwnAct) lastActive.set(event.agent, Math.max(time, lastActive.get(event.agent) ?? 0));
      if (event.kind === 'claim' || event.kind === 'release') {
        claims = applyEvent(repo, claims, event, event.refs.flatMap(resolve));
      }
    }
  });

  const surviving = indexClaims(repo, survivors);
  const missing = withoutPaths(
    claims,
    (path, { agent }) =>
      surviving.covering(path).length > 0 || findConflicts(surviving, agent, [path]).length > 0,
  );
  const renewed = (claim: Claim) => ({ ...claim, renewed: lastActive.get(claim.agent) ?? 0 });
  return [...survivors, ...missing.map(renewed)];
}

function applyEvent(repo: Repo, claims: Claim[], event: BoardEvent, paths: string[]): Claim[] {
  const agent = isString(event.data?.holder) ? event.data.holder : event.agent;
  // In `pair` 0.1 a release ends all of an agent's claims, and a claim replaces them.
  const before = event.stamp ? claims : claims.filter((claim) => claim.agent !== agent);
  if (event.kind === 'release') {
    const isReleased = coveredBy(repo, paths);
    return withoutPaths(before, (path, claim) => claim.agent === agent && isReleased(path));
  }
  if (paths.length === 0) return before;

  // A path was free when it was granted, even if the board never said so.
  const granted = new PathIndex<true>(repo);
  for (const path of paths) granted.add(path, true);
  const standing = withoutPaths(
    before,
    (path, claim) => claim.agent !== agent && granted.overlapping(path).length > 0,
  );
  const since = Date.parse(event.ts);
  return withGranted(repo, standing, { agent, paths, note: noteOf(event), since, renewed: since });
}

function noteOf(event: BoardEvent): string {
  if (event.stamp) return isString(event.data?.note) ? event.data.note : '';
  return / — (.*)$/s.exec(event.text)?.[1] ?? '';
}
