import type { JsonObject } from '../../base/json';
import { type CaseRule, PathIndex } from '../../base/overlap';

/** One entry of claims.json. A participant may have several. */
export interface Claim {
  agent: string;
  /** Repo paths. */
  paths: string[];
  note: string;
  since: number;
  renewed: number;
  /** The entry as another program wrote it, kept so that a rewrite loses none of it. */
  stored?: JsonObject;
  /** Stored paths that name nothing inside the repository, and so protect nothing. */
  unusable?: string[];
}

export interface HeldPath {
  path: string;
  claim: Claim;
}

/** A path that someone wants, and the claim in its way. */
export interface Conflict {
  path: string;
  heldPath: string;
  holder: string;
  note: string;
  since: number;
  /** What is in the way is a working agent's uncommitted lines, and no claim. */
  isTouch?: boolean;
}

export function indexClaims(rule: CaseRule, claims: readonly Claim[]): PathIndex<HeldPath> {
  const index = new PathIndex<HeldPath>(rule);
  for (const claim of claims) {
    for (const path of claim.paths) index.add(path, { path, claim });
  }
  return index;
}

export function findConflicts(
  held: PathIndex<HeldPath>,
  agent: string,
  paths: readonly string[],
): Conflict[] {
  return paths.flatMap((path) =>
    held
      .overlapping(path)
      .filter(({ claim }) => claim.agent !== agent)
      .map(({ path: heldPath, claim }) => ({
        path,
        heldPath,
        holder: claim.agent,
        note: claim.note,
        since: claim.since,
      })),
  );
}

export function pathsHeldBy(claims: readonly Claim[], agent: string): string[] {
  return claims.filter((claim) => claim.agent === agent).flatMap((claim) => claim.paths);
}

/** The claims without the paths that `drops` picks. A claim left with no path is gone. */
export function withoutPaths(
  claims: readonly Claim[],
  drops: (path: string, claim: Claim) => boolean,
): Claim[] {
  return claims.flatMap((claim) => {
    const paths = claim.paths.filter((path) => !drops(path, claim));
    if (paths.length === claim.paths.length) return [claim];
    if (paths.length === 0) return [];
    const stored = claim.stored && { ...claim.stored, paths };
    return [{ ...claim, paths, stored, unusable: undefined }];
  });
}
