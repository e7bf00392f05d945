import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../session.mjs';
import { newWord, PATHS, without, wordsAt, workingWords } from './words.mjs';

// What an author does in one step.

async function edit(author, random) {
  const word = await author.write(random);
  if (word) author.uncommitted.push({ word, turn: author.turn });
}

/** A commit leaves out a running subagent's words. They are its parent's once it has ended. */
async function delegate(author, random) {
  const session = new Session(author.world, author.id, { hooks: 'process' });
  const subagent = { id: `sub-${newWord()}`, session };
  await session.hook('SubagentStart', { agent_id: subagent.id });
  const [word] = await Promise.all([author.write(random, subagent), edit(author, random)]);
  if (random.below(2) === 0) await author.commit(random, word);
  await session.hook('SubagentStop', { agent_id: subagent.id });
  if (word && !author.world.model.committedTo.has(word)) author.uncommitted.push({ word });
}

async function pull(author) {
  const { scratch, model, upstream } = author.world;
  const expected = wordsAt(upstream, 'origin/main');
  const { result } = await author.run('pull');
  if (!result) return undefined;
  const missing = without(expected, wordsAt(scratch, result.to));
  model.check('a pull brings all of upstream', missing.length === 0, `HEAD lacks ${missing}`);
  return result;
}

async function park(author) {
  const { scratch, model } = author.world;
  if (!author.branch) return;
  const { result, isKilled } = await author.run('park');
  author.isParked = Boolean(result || isKilled);
  // A peer that takes up a branch on top of this one brings it back too.
  if (!result || author.world.authors.some((each) => each !== author && each.isParked)) return;
  const words = author.uncommitted.map(({ word }) => word);
  const left = without(words, without(words, workingWords(scratch)));
  model.check('parked work leaves the tree', left.length === 0, `${author.id} left ${left}`);
}

export async function resume(author) {
  if (author.isParked) author.isParked = !(await author.run('switch', author.branch)).result;
}

function catchUp(upstream) {
  upstream.git('fetch', '-q');
  upstream.git('reset', '-q', '--hard', 'origin/main');
}

/** Someone elsewhere adds a line. */
function pushUpstream({ world: { upstream, model, log } }, random) {
  const [file, word] = [join(upstream.root, random.pick(PATHS)), newWord()];
  catchUp(upstream);
  const lines = readFileSync(file, 'utf8').split('\n');
  writeFileSync(file, lines.toSpliced(random.below(lines.length), 0, word).join('\n'));
  upstream.git('commit', '-qam', 'elsewhere');
  upstream.git('push', '-q');
  model.words.set(word, undefined);
  log.push(`upstream: ${word}`);
}

/** Publishes the branch, has the forge merge it if git can, and begins the next. */
async function deliver(author, random) {
  const { scratch, upstream, log } = author.world;
  const { branch } = author;
  if (!branch || !author.lastCommit || !(await pull(author))) return;
  // A pull request has only its author's commits, so those under it go first.
  const subjects = scratch.git('log', '--format=%s', `origin/main..${branch}`).trim().split('\n');
  if (subjects.some((subject) => subject !== author.id)) return;
  scratch.git('push', '-qf', 'origin', branch);
  author.lastCommit = undefined;

  catchUp(upstream);
  const how = random.pick([['--squash'], ['--no-ff', '--no-commit']]);
  const options = { cwd: upstream.root, env: scratch.env };
  if (spawnSync('git', ['merge', ...how, `origin/${branch}`], options).status !== 0) return;
  upstream.git('commit', '-qm', `Merge ${branch}`);
  upstream.git('push', '-q', 'origin', 'main', `:${branch}`);
  log.push(`upstream: merge ${how} ${branch}`);
  await author.nextBranch();
  await pull(author);
}

const commit = (author, random) => author.commit(random);
const undo = (author, random) => author.undo(random);
const nextTurn = (author) => author.nextTurn();

export const ACTIONS = [
  ...Array(6).fill(edit),
  ...[commit, commit, commit, undo, nextTurn, nextTurn, delegate],
  ...[pull, park, pushUpstream, deliver, deliver],
];

/** Between them, the first three authors do everything once, so that every check has something to judge. */
export const OPENINGS = [
  [edit, commit, deliver],
  [delegate, nextTurn, park],
  [edit, undo, pushUpstream],
];
