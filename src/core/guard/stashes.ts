import { basename } from 'node:path';
import { clip, SECOND } from '../base/format';
import type { Repo } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { otherWorktrees } from '../git/folders';
import { headBranch } from '../git/head';
import { gitText } from '../git/run';
import type { StashUse } from '../shell/model/effects';

import type { State } from '../state/model/state';
import { heirOf, withKin } from '../state/participants/family';
import { callsInFlight, isPresent, presenceOf } from '../state/participants/presence';
import { statesElsewhere } from '../state/participants/worktrees';
import type { Objection } from './events';

// All worktrees share one list of stashes, and `git stash pop` takes whichever is on top. Git does not
// know who made one, so the hook after an agent's `git stash` notes that in the agent's record.

interface Stash {
  oid: string;
  /** Its number in `stash@{0}`. */
  place: number;
  time: number;
  subject: string;
  branch?: string;
}

async function listStashes(repo: Repo): Promise<Stash[]> {
  const listed = await gitText(repo, ['stash', 'list', '--format=%H %ct %gs']);
  return listed.split('\n').flatMap((line, place) => {
    const [, oid, seconds, subject = ''] = /^(\w+) (\d+) (.*)/.exec(line) ?? [];
    const branch = /^(?:WIP on|On) ([^:]+):/.exec(subject)?.[1];
    return oid ? { oid, place, time: Number(seconds) * SECOND, subject, branch } : [];
  });
}

/** The ids of the stashes that a call has made in this checkout, and left. */
export async function stashesMadeSince(state: State, started: number): Promise<string[]> {
  const known = everyoneIn(state).flatMap(({ record }) => record.stashes ?? []);
  return (await listStashes(state.repo))
    .filter((stash) => stash.time > started - SECOND && !known.includes(stash.oid))
    .filter((stash) => !otherWorktreeOf(state.repo, stash))
    .map(({ oid }) => oid);
}

function everyoneIn(state: State) {
  return [state, ...statesElsewhere(state)].flatMap((place) =>
    place.participants.map((record) => ({ place, record })),
  );
}

/** The worktree that is on the branch from which it was made, unless that is this one. */
function otherWorktreeOf(repo: Repo, { branch }: Stash): Repo | undefined {
  if (branch === undefined || headBranch(repo) === branch) return undefined;
  return otherWorktrees(repo).find((each) => headBranch(each) === branch);
}

export async function objectionToStashes(
  state: State,
  names: ReadonlySet<string>,
  uses: StashUse[],
): Promise<Objection | undefined> {
  const objection = uses.some(({ verb }) => verb === 'push')
    ? againstPush(state, names)
    : undefined;
  const removals = uses.filter(({ place }) => place !== undefined);
  if (objection || removals.length === 0) return objection;

  const stashes = await listStashes(state.repo);
  const own = withKin(state, names);
  const left = [...stashes];
  for (const { verb, place = 0 } of removals) {
    for (const stash of place === 'all' ? left.splice(0) : left.splice(place, 1)) {
      const owner = describeOwner(state, own, stash);
      if (owner === undefined) continue;
      const what = `stash@{${stash.place}} (${quoted(clip(stash.subject, 60))})`;
      const reasons = [`git stash ${verb} would remove ${what}, which ${owner}.`];
      return {
        verdict: 'refuse',
        reasons,
        advice: adviceOn(state, names, verb, stashes),
        paths: [],
      };
    }
  }
  return undefined;
}

/** Undefined when it is the caller's, or was left in this checkout by someone who is not here. */
function describeOwner(state: State, own: ReadonlySet<string>, stash: Stash): string | undefined {
  const maker = everyoneIn(state).find(({ record }) => record.stashes?.includes(stash.oid));
  if (maker && own.has(maker.record.name)) return undefined;
  const isElsewhere = maker && maker.place !== state;
  const worktree = isElsewhere ? maker.place.repo : otherWorktreeOf(state.repo, stash);
  const where = worktree ? ` in the worktree ${word(basename(worktree.root))}` : '';
  if (!maker) return worktree && `was made${where}`;
  const name = heirOf(maker.place, maker.record.name);
  const isHere = presenceOf(maker.place, name).presence !== 'gone';
  return isHere || worktree ? `${word(maker.record.name)} made${where}` : undefined;
}

function adviceOn(
  state: State,
  names: ReadonlySet<string>,
  verb: string,
  stashes: Stash[],
): string[] {
  const made = everyoneIn(state).flatMap(({ record }) =>
    names.has(record.name) ? (record.stashes ?? []) : [],
  );
  const own = stashes.find(({ oid }) => made.includes(oid));
  const command = verb === 'pop' ? 'pop' : 'drop';
  return [
    own
      ? `Everyone shares one list of stashes. For your own: git stash ${command} ${own.place}`
      : 'Everyone shares one list of stashes, and none of them is known to be yours.',
    ...(verb === 'pop'
      ? ['If you do need their changes, git stash apply leaves the stash in place.']
      : []),
  ];
}

/** A command such as `git stash && npm test; git stash pop` would get a stash that is made meanwhile. */
function againstPush(state: State, names: ReadonlySet<string>): Objection | undefined {
  const popping = everyoneIn(state).find(
    ({ record }) =>
      !names.has(record.name) &&
      isPresent(record, state.now) &&
      callsInFlight(record, state.now).some(({ willPop, isDoubted }) => willPop && !isDoubted),
  );
  if (!popping) return undefined;
  return {
    verdict: 'refuse',
    reasons: [
      `${word(popping.record.name)} is running a command that will pop the newest stash, which would be yours.`,
    ],
    advice: ['Everyone shares one list of stashes. Try again when that command has ended.'],
    paths: [],
  };
}
