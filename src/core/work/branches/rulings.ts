import { mention } from '../../base/format';
import { groupBy } from '../../base/lists';
import type { Kept } from '../../journal/branches';
import { changeBranches } from '../../recording/record';
import type { Caller } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { namesOfSession, requireName } from '../../state/participants/identify';
import { updateState } from '../../state/update';
import { type Conflict, conflictError, describeConflict, keptBy, ownWayThrough } from './conflicts';
import type { Plan } from './plan';
import { tell } from './tell';

interface Job {
  state: State;
  caller: Caller;
  request: { keep: readonly string[] };
}

/**
 * The authors' words on the conflicts of a pull. Several may have to give theirs, one after the other,
 * so each is stored. It holds for as long as the other side stays at the same commit.
 */
export class Rulings {
  private readonly plan: Plan;
  private readonly job: Job;
  private readonly isKeptNow: (conflict: Conflict) => boolean;

  constructor(plan: Plan, job: Job) {
    this.plan = plan;
    this.job = job;
    this.isKeptNow = keptBy(job.state, job.caller, job.request.keep);
  }

  isKept(conflict: Conflict): boolean {
    const { author, path, against } = this.wordOn(conflict);
    const isSame = (kept: Kept) =>
      kept.author === author && kept.path === path && kept.against === against;
    return this.isKeptNow(conflict) || this.plan.branches.kept.some(isSame);
  }

  /** Stops at the conflicts that nobody has settled, and tells their authors. */
  async requireAllKept(conflicts: Conflict[]): Promise<void> {
    const { plan } = this;
    const { state, caller } = this.job;
    const open = conflicts.filter((conflict) => !this.isKept(conflict));
    if (open.length === 0) {
      plan.branches.kept = [];
      return;
    }
    const stop = {
      state,
      caller,
      command: 'pair pull',
      commitOf: (other: string) => this.commitOf(other),
    };
    const error = conflictError(stop, open);
    if (plan.isDryRun) throw error;

    const given = conflicts.filter(this.isKeptNow).map((conflict) => this.wordOn(conflict));
    if (given.length > 0) await changeBranches(plan.scope, ({ kept }) => kept.push(...given));
    const own = namesOfSession(state, caller);
    await updateState(plan.scope, (draft) => {
      for (const [author, group] of groupBy(open, ({ mark }) => mark.author)) {
        if (author === undefined || own.has(author)) continue;
        const lead = `${mention(requireName(state, caller))} cannot pull. ${describeConflict(group[0] as Conflict)}`;
        tell(draft, author, `${lead}\n${ownWayThrough(stop, group)}`);
      }
    });
    throw error;
  }

  private wordOn({ mark: { author }, path, other }: Conflict): Kept {
    return { author, path, against: this.commitOf(other) };
  }

  /** A branch of ours has new lines only because its remote has. */
  private commitOf(other: string): string {
    const { plan } = this;
    const branch = plan.branch(other);
    const remote = branch
      ? (plan.pushedTip(branch) ?? branch.tip)
      : plan.refs.get(`refs/remotes/${other}`)?.oid;
    return remote ?? plan.upstream ?? plan.head;
  }
}
