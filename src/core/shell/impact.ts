import { join, resolve } from 'node:path';
import { groupBy } from '../base/lists';
import { type Repo, repoAround } from '../base/repo';
import { readExcludeList } from '../git/exclude-list';
import { FileEffects } from './files/effects';
import type { GitEffects } from './git/follow';
import { statsOf } from './model/disk';
import type { Effect, Impact, ImpactSources, StateChange } from './model/effects';
import { placeOf, type Reading, type ShellStep } from './model/reading';
import { OverLimit } from './model/shell';

/** Works out what the steps would do to each file. It changes nothing. */
export async function impactOf(reading: Reading, sources: ImpactSources): Promise<Impact> {
  const impact: Impact = {
    effects: [],
    headChanges: [],
    pushes: [],
    stateChanges: [],
    unknowns: [...reading.unknowns],
  };
  const files = new FileEffects(impact, reading);
  const unknownFolders = new Set(reading.unknownFolders);
  let git: GitEffects | undefined;

  async function followOne(step: ShellStep): Promise<void> {
    if (step.kind === 'patch') return files.followPatch(step);
    if (step.kind !== 'git' && step.kind !== 'pair') return files.follow(step);
    const { GitEffects } = await import('./git/follow');
    git ??= new GitEffects({ impact, reading, files, follow, ...sources });
    return step.kind === 'git' ? git.follow(step) : git.followPair(step);
  }

  async function follow(steps: ShellStep[]): Promise<void> {
    for (const step of steps) {
      const [unknownsBefore, effectsBefore] = [impact.unknowns.length, impact.effects.length];
      try {
        await followOne(step);
      } catch (error) {
        // A path that cannot be resolved or a git that fails must not hide the other steps.
        if (!isExpected(error)) throw error;
        impact.unknowns.push(step.program);
      }
      if (step.isInScript)
        for (const effect of impact.effects.slice(effectsBefore)) effect.isInScript = true;
      if (impact.unknowns.length > unknownsBefore) unknownFolders.add(placeOf(step));
    }
  }

  await follow(reading.steps);
  impact.stateChanges.push(...removedWiring(impact.effects));
  const unknowns = [...new Set(impact.unknowns)];
  return { ...impact, unknowns, unknownIn: reposAround(unknownFolders) };
}

/** Git ignores what setup created, so a `git clean -x` would switch the guard off. */
function removedWiring(effects: Effect[]): StateChange[] {
  const removals = effects.filter(
    ({ action, stashedAt }) => /^(discard|set-aside|move)$/.test(action) && !stashedAt,
  );
  return [...groupBy(removals, ({ repo }) => repo.root).values()].flatMap((group) => {
    const { repo } = group[0] as Effect;
    return readExcludeList(repo).hidden.flatMap((file) => {
      const { program } = group.find(({ path }) => `${file}/`.startsWith(`${path}/`)) ?? {};
      const path = join(repo.root, file);
      return program !== undefined && statsOf(path) ? [{ path, repo, program }] : [];
    });
  });
}

function reposAround(paths: Set<string>): Repo[] {
  const repos = [...paths].flatMap((path) => repoAround(resolve(path)) ?? []);
  return [...new Map(repos.map((repo) => [repo.root, repo])).values()];
}

function isExpected(error: unknown): boolean {
  // Both the system's errors and Pair's own have a code.
  const hasCode = error instanceof Error && 'code' in error;
  return hasCode || error instanceof RangeError || error instanceof OverLimit;
}
