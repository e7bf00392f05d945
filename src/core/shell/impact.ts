import type { Impact, ImpactSources } from './effects';
import { FileEffects } from './file-effects';
import type { GitEffects } from './git/follow';
import type { Reading, Step } from './reading';
import { OverLimit } from './shell';

/** Works out what the steps would do to each file. It changes nothing. */
export async function impactOf(reading: Reading, sources: ImpactSources): Promise<Impact> {
  const impact: Impact = {
    effects: [],
    headChanges: [],
    stateChanges: [],
    unknowns: [...reading.unknowns],
  };
  const files = new FileEffects(impact, reading);
  let git: GitEffects | undefined;

  async function follow(steps: Step[]): Promise<void> {
    for (const step of steps) {
      try {
        if (step.kind !== 'git') files.follow(step);
        else {
          const { GitEffects } = await import('./git/follow');
          git ??= new GitEffects({ impact, reading, files, follow, ...sources });
          await git.follow(step);
        }
      } catch (error) {
        // A path that cannot be resolved or a git that fails must not hide the other steps.
        if (!isExpected(error)) throw error;
        impact.unknowns.push(step.program);
      }
    }
  }

  await follow(reading.steps);
  return { ...impact, unknowns: [...new Set(impact.unknowns)] };
}

function isExpected(error: unknown): boolean {
  // Both the system's errors and Pair's own have a code.
  const hasCode = error instanceof Error && 'code' in error;
  return hasCode || error instanceof RangeError || error instanceof OverLimit;
}
