import { someOf } from '../../base/format';
import { coveredBy, pathKey } from '../../base/overlap';
import { type Claim, pathsHeldBy, withoutPaths } from '../model/claim';
import type { Draft } from '../model/state';

const PATHS_IN_TEXT = 10;

export type ReleaseReason = 'released' | 'forced' | 'expired' | 'gone';

/** Adds the paths to the agent's claims. The caller has checked that nobody else holds them. */
export function grant(draft: Draft, agent: string, paths: string[], note: string): void {
  const held = new Set(pathsHeldBy(draft.claims, agent).map((path) => pathKey(draft.repo, path)));
  // Claiming a path again changes nothing, unless it brings a new note.
  const changed = paths.filter((path) => note !== '' || !held.has(pathKey(draft.repo, path)));
  if (changed.length === 0) return;

  draft.claims = withGranted(draft.repo, draft.claims, {
    agent,
    paths: changed,
    note,
    since: draft.now,
    renewed: draft.now,
  });
  const text = `claimed ${someOf(changed, PATHS_IN_TEXT)}${note === '' ? '' : ` — ${note}`}`;
  draft.post({ agent, kind: 'claim', text, refs: changed, data: note ? { note } : undefined });
}

/** The claims with one more, which takes over the same agent's equal paths. */
export function withGranted(rule: Draft['repo'], claims: Claim[], granted: Claim): Claim[] {
  const keys = new Set(granted.paths.map((path) => pathKey(rule, path)));
  const isTakenOver = (path: string, claim: Claim) =>
    claim.agent === granted.agent && keys.has(pathKey(rule, path));
  return [...withoutPaths(claims, isTakenOver), granted];
}

/** Ends the holder's claims on `paths` and on anything inside them. Returns what it ended. */
export function releasePaths(
  draft: Draft,
  holder: string,
  paths: readonly string[],
  { reason, by = holder }: { reason: ReleaseReason; by?: string },
): string[] {
  const isNamed = coveredBy(draft.repo, paths);
  const released = pathsHeldBy(draft.claims, holder).filter(isNamed);
  const isEverything = paths.includes('');
  draft.claims = isEverything
    ? draft.claims.filter((claim) => claim.agent !== holder)
    : withoutPaths(draft.claims, (path, claim) => claim.agent === holder && isNamed(path));
  announceRelease(draft, holder, released, reason, by);
  return released;
}

export function announceRelease(
  draft: Draft,
  holder: string,
  paths: string[],
  reason: ReleaseReason,
  by = holder,
): void {
  if (paths.length === 0) return;
  const list = someOf(paths, PATHS_IN_TEXT);
  const texts: Record<ReleaseReason, string> = {
    released: `released ${list}`,
    forced: `force-released ${list}, which ${holder} held`,
    expired: `claim expired: ${list}`,
    gone: `session ended: released ${list}`,
  };
  draft.post({
    agent: by,
    kind: 'release',
    text: texts[reason],
    refs: paths,
    to: by === holder ? undefined : holder,
    data: reason === 'released' ? undefined : { reason, holder },
  });
}
