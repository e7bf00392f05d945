import { join, posix } from 'node:path';
import { someOf } from '../base/format';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { findIgnored } from '../git/ignored';
import { hasUnpushedCommits } from '../git/previews';
import { readGitStatus } from '../git/status';
import { describeStat, readWorkingFile, statAt } from '../journal/working-file';
import { listFolder } from '../shell/model/disk';
import type { Effect } from '../shell/model/effects';
import type { Activity } from '../state/model/participant';
import type { Objection } from './events';
import type { CheckoutPlan } from './plan';
import { subjectOf } from './wording';

// Pair records no ignored file and nothing inside another repository, so it can restore neither.
// Most of that is build output. This asks about what no build brings back: secrets, local data, and
// the work in a nested repository.

const SECRET_FILE =
  /(^|\/)(\.env(rc)?(\.[^/]+)?|[^/]+\.(env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)|\.dev\.vars|\.npmrc|\.?(secrets?|credentials)(\.[^/]+)?|local\.settings\.json|local_settings\.py)$/i;
const DATABASE = /(?<!(^|\/)thumbs)\.(db|sqlite3?|duckdb|rdb)$/i;
/** Data, notes and settings for this machine. Writing these anew is ordinary work. */
const LOCAL_DATA = /\.(sql|dump|csv|xlsx|ipynb|md|local(\.[^/.]+)?|override\.[^/.]+)$/i;
const INSTALLED = /(^|\/)(node_modules|\.?venv|\.git)(\/|$)/;
const MOST_FOLDERS_SEARCHED = 300;

const isIrreplaceable = (path: string) =>
  [SECRET_FILE, DATABASE, LOCAL_DATA].some((kind) => kind.test(path));

/** Those of the paths that are named like `.env`, and are missing or as the agent left them. */
export function ownSecretFiles(repo: Repo, paths: string[], activities: Activity[]): string[] {
  return paths.filter((path) => {
    if (!SECRET_FILE.test(path)) return false;
    const stats = statAt(repo, path);
    return !stats || activities.some((each) => each.ownSecretFiles?.[path] === describeStat(stats));
  });
}

/** `activities` are those of the caller's session. */
export async function objectionToUnrecorded(
  plan: CheckoutPlan,
  activities: Activity[],
): Promise<Objection | undefined> {
  const { repo } = plan;
  const reasons: string[] = [];
  const paths: string[] = [];
  const destroying = plan.effects.filter((effect) => destroys(repo, effect));

  const programs = new Map(
    destroying.flatMap((effect) =>
      irreplaceableFilesOf(effect).map((path) => [path, effect.program] as const),
    ),
  );
  for (const path of ownSecretFiles(repo, [...programs.keys()], activities)) programs.delete(path);
  const isExpendable = (path: string) =>
    !statAt(repo, path) || wasMadeInTurn(repo, path, activities);
  for (const path of programs.keys()) {
    if (!SECRET_FILE.test(path) && isExpendable(path)) programs.delete(path);
  }
  const ignored = await findIgnored(
    repo,
    [...programs.keys()]
      .flatMap((path) => [path, posix.dirname(path)])
      .filter((path) => path !== '.'),
  );
  // A copy in an ignored folder that goes as a whole, such as `dist/.env`, was made by a build.
  const isNamed = (path: string) => destroying.some((effect) => effect.path === path);
  const doomed = [...programs.keys()].filter(
    (path) => ignored.has(path) && (isNamed(path) || !ignored.has(posix.dirname(path))),
  );
  if (doomed[0] !== undefined) {
    reasons.push(
      `${subjectOf(programs.get(doomed[0]) ?? '')} would destroy ${someOf(doomed, 4)}, which git ignores and Pair cannot restore.`,
    );
    paths.push(...doomed.slice(0, 20));
  }

  for (const { repo: nested, program } of plan.nestedRemovals) {
    const path = posix.relative(repo.root, nested.root);
    if (
      INSTALLED.test(path) ||
      wasMadeInTurn(nested, '.git', activities) ||
      !(await holdsOnlyCopy(nested))
    )
      continue;
    reasons.push(
      `${subjectOf(program)} would delete the repository in ${word(path)}, whose uncommitted or unpushed work Pair cannot restore.`,
    );
    paths.push(path);
  }
  const isClean = destroying.some(({ program }) => program === 'git clean');
  const advice = isClean
    ? "Leave that out, with ':!<path>' at the end of the command."
    : 'Leave that in place, or change it with a targeted edit.';
  return reasons.length > 0 ? { verdict: 'ask', reasons, advice: [advice], paths } : undefined;
}

/** An overwrite that keeps every line destroys nothing. */
function destroys(repo: Repo, effect: Effect): boolean {
  if (effect.action === 'discard') return effect.stashedAt === undefined;
  if (effect.action !== 'overwrite' || effect.isFolder) return false;
  if (!SECRET_FILE.test(effect.path)) return DATABASE.test(effect.path);
  const kept = new Set(effect.content?.toString().split(/\r?\n/));
  const lines = readWorkingFile(repo, effect.path).bytes?.toString().split(/\r?\n/) ?? [];
  return lines.some((line) => line.trim() !== '' && !kept.has(line));
}

function irreplaceableFilesOf({ repo, path, isFolder }: Effect): string[] {
  if (INSTALLED.test(path)) return [];
  if (isIrreplaceable(path)) return statAt(repo, path)?.isSymbolicLink() ? [] : [path];
  const found: string[] = [];
  const queue = isFolder ? [path] : [];
  for (const folder of queue) {
    for (const entry of listFolder(join(repo.root, folder))) {
      const inner = posix.join(folder, entry.name);
      const isSearched =
        entry.isDirectory() && !INSTALLED.test(entry.name) && !statAt(repo, `${inner}/.git`);
      if (entry.isFile() && isIrreplaceable(inner)) found.push(inner);
      if (isSearched && queue.length < MOST_FOLDERS_SEARCHED) queue.push(inner);
    }
  }
  return statAt(repo, `${path || '.'}/.git`) && path !== '' ? [] : found;
}

/** A clone or a test's fixture that the agent made is its own to delete. */
function wasMadeInTurn(repo: Repo, path: string, activities: Activity[]): boolean {
  const born = statAt(repo, path)?.birthtimeMs ?? 0;
  return activities.some(({ turns }) =>
    turns.some(({ start, end = Infinity }) => start <= born && born <= end),
  );
}

async function holdsOnlyCopy(repo: Repo): Promise<boolean> {
  // The commits of a worktree or a submodule are kept outside its folder.
  const hasOwnCommits = statAt(repo, '.git')?.isDirectory() === true;
  try {
    return (
      (await readGitStatus(repo)).changes.length > 0 ||
      (hasOwnCommits && (await hasUnpushedCommits(repo)))
    );
  } catch {
    // What git cannot read is no repository.
    return false;
  }
}
