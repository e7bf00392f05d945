import { dirname } from 'node:path';
import { participantsOfSession } from '../participants/identify';
import { isRepoRoot, type Repo, repoAround } from '../repo/find';
import type { Scope } from '../scope';
import { readState } from '../state/update';
import { hasPairFolder } from '../store/folder';
import type { HostEvent } from './events';

/** A hook's warnings have no reader: the same problems show in status and doctor. */
export function scopeFor(repo: Repo): Scope {
  return { repo, now: Date.now, warn: () => {} };
}

/**
 * The checkout that the session stands in, then the others in which it has worked. A session that
 * has moved into a submodule still belongs to the repository around that.
 */
export function checkoutsOfSession(event: HostEvent): Scope[] {
  const home = repoAround(event.cwd);
  if (!home) return [];
  const recordsIn = (repo: Repo) =>
    event.caller.session
      ? participantsOfSession(readState(scopeFor(repo)), event.caller.session)
      : [];

  const noted = recordsIn(home).flatMap(({ activity }) => activity?.elsewhere ?? []);
  const others = [...new Set(noted)].filter(isRepoRoot).map(repoAround);
  const known = [...others, repoAround(dirname(home.root))].filter(
    (repo): repo is Repo =>
      repo !== undefined &&
      repo.root !== home.root &&
      hasPairFolder(repo) &&
      recordsIn(repo).length > 0,
  );
  return [home, ...new Map(known.map((repo) => [repo.root, repo])).values()].map(scopeFor);
}
