import type { Repo } from '../base/repo';
import { headBranch } from '../git/head';
import { commitsOnlyIn, objectNamed } from '../git/revisions';
import type { HeadChange } from '../shell/model/effects';

// One command can move HEAD several times, and `HEAD~1` means something else after each move. This
// follows the moves in order, to tell which of today's commits each would take off the branch.

/** Where HEAD stands at some point of a command. */
interface Position {
  /** A commit that exists already. */
  commit: string;
  /** How many commits the command has made on top of it. */
  made: number;
}

interface UndoingStep {
  program: string;
  commits: string[];
}

const STEPS_BACK = /(?:~\d{0,9}|\^1?){0,20}$/;

/** The steps that would drop or rewrite commits. It ends where HEAD can no longer be told. */
export async function* undoingSteps(
  repo: Repo,
  head: string,
  changes: readonly HeadChange[],
): AsyncGenerator<UndoingStep> {
  let at: Position | undefined = head === '' ? undefined : { commit: head, made: 0 };
  let branch = headBranch(repo);
  for (const change of changes) {
    if (!at) return;
    const { kind, to, program } = change;
    const next: Position | undefined = await positionAfter(change, at, branch);
    if (kind === 'amend' && at.made === 0) yield { program, commits: [at.commit] };
    if (kind === 'reset' && next) {
      yield { program, commits: await commitsOnlyIn(repo, at.commit, next.commit) };
    }
    if (change.mayBeSkipped) continue;
    at = next;
    if (kind === 'switch' || kind === 'new-branch') branch = to;
  }
}

async function positionAfter(
  { repo, kind, to, program }: HeadChange,
  at: Position,
  branch: string | undefined,
): Promise<Position | undefined> {
  switch (kind) {
    case 'commit':
      // A pull may find nothing to merge, so it is not counted on.
      return program === 'git pull' ? at : { ...at, made: at.made + 1 };
    case 'amend': {
      const parent = await positionOf(repo, 'HEAD^', at, branch);
      return parent && { ...parent, made: parent.made + 1 };
    }
    case 'fast-forward':
      return to === undefined ? at : positionOf(repo, to, at, branch);
    case 'reset':
    case 'switch':
      return to === undefined ? undefined : positionOf(repo, to, at, branch);
    default:
      return at;
  }
}

async function positionOf(
  repo: Repo,
  revision: string,
  at: Position,
  branch: string | undefined,
): Promise<Position | undefined> {
  const suffix = STEPS_BACK.exec(revision)?.[0] ?? '';
  const name = revision.slice(0, revision.length - suffix.length);
  const steps = suffix.match(/~\d*|\^/g) ?? [];
  const back = steps.reduce((sum, step) => sum + Number(step.slice(1) || 1), 0);
  const isFromHead = ['HEAD', '@', branch].includes(name);
  if (isFromHead && back <= at.made) return { ...at, made: at.made - back };

  const existing = isFromHead ? `${at.commit}~${back - at.made}` : revision;
  const commit = await objectNamed(repo, existing, 'commit');
  return commit === undefined ? undefined : { commit, made: 0 };
}
