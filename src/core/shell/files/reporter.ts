import { isInternal, realPath } from '../../base/paths';
import { userDataFolder } from '../../store/folders';
import type { Effect, EffectKind, Impact, Target } from '../model/effects';
import { checkoutsInside, isStatePath, isWithin, stateFoldersOf, targetAt } from '../model/places';

/** Enters a change at a place on disk into the impact, under each repository that it reaches. */
export class Reporter {
  readonly impact: Impact;
  private readonly cwd: string;
  private userData?: string;

  constructor(impact: Impact, cwd: string) {
    this.impact = impact;
    this.cwd = cwd;
  }

  change(
    program: string,
    location: string,
    isFolder: boolean,
    change: EffectKind,
  ): Effect | undefined {
    const { effects, stateChanges } = this.impact;
    const takesFolder = isFolder && change.action !== 'overwrite';
    const target = targetAt(location, isFolder);
    this.state(program, location, takesFolder, target);
    const isWork = target !== undefined && !isInternal(target.path);
    const effect = isWork ? { ...target, ...change, isFolder, program } : undefined;
    if (effect) effects.push(effect);

    for (const repo of takesFolder ? checkoutsInside(location, this.cwd) : []) {
      const inner: EffectKind = change.action === 'move' ? { action: 'move' } : change;
      effects.push({ repo, path: '', ...inner, isFolder, program });
      const [path] = stateFoldersOf(repo);
      if (path) stateChanges.push({ path, repo, program });
    }
    return effect;
  }

  /** With `takesFolder`, state that lies inside the location counts too. */
  state(
    program: string,
    location: string,
    takesFolder: boolean,
    target: Target | undefined = targetAt(location, takesFolder),
  ): void {
    const { stateChanges } = this.impact;
    this.userData ??= realPath(userDataFolder());
    const holdsUserData = takesFolder && isWithin(this.userData, location);
    if (holdsUserData || isWithin(location, this.userData)) {
      stateChanges.push({ path: holdsUserData ? this.userData : location, program });
    }
    if (!target) return;
    const inside = takesFolder ? stateFoldersOf(target.repo) : [];
    const path = isStatePath(target.path)
      ? location
      : inside.find((folder) => isWithin(folder, location));
    if (path) stateChanges.push({ path, repo: target.repo, program });
  }
}
