// Runs one soak of the promise "exact, or it stops", and prints its result as JSON.
import { execFileSync } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scratch } from '../../scratch.mjs';
import { Model } from '../model.mjs';
import { seededRandom } from '../random.mjs';
import { Session } from '../session.mjs';
import { ACTIONS, OPENINGS, resume } from './actions.mjs';
import { Author } from './author.mjs';
import { difference, FILES, isWhole, PATHS, without, wordsAt, workingWords } from './words.mjs';

const STEPS_SHOWN = 60;

function createWorld() {
  const scratch = new Scratch(FILES);
  const [bare, root] = [join(scratch.base, 'remote.git'), join(scratch.base, 'clone')];
  scratch.git('init', '-q', '--bare', bare);
  scratch.git('remote', 'add', 'origin', bare);
  scratch.git('push', '-qu', 'origin', 'main');
  scratch.git('clone', '-q', bare, root);
  const options = { cwd: root, env: scratch.env, encoding: 'utf8', stdio: 'pipe' };
  const world = {
    scratch,
    upstream: { root, git: (...args) => execFileSync('git', args, options) },
    /** The author of each word that exists, which is undefined for upstream's, and where it was committed. */
    model: Object.assign(new Model(), { words: new Map(), committedTo: new Map() }),
    authors: [],
    lastEdits: new Map(),
    /** A race does not come again on demand, so the last steps go into the report. */
    log: [],
    clockFile: join(scratch.base, 'clock'),
    write(path, content) {
      writeFileSync(join(scratch.base, 'staged'), content);
      renameSync(join(scratch.base, 'staged'), scratch.path(path));
    },
  };
  writeFileSync(world.clockFile, '[[0, 0]]');
  world.auditor = new Session(world, 'auditor', { isNamed: true });
  return world;
}

async function playRound(world, seed, stepsOf, withKills) {
  const play = async (author, rank) => {
    const random = seededRandom(seed * world.authors.length + rank);
    for (const action of stepsOf(random, rank)) {
      await resume(author);
      if (!author.isParked && world.model.violations.length === 0) await action(author, random);
    }
  };
  let isOver = false;
  const strike = async () => {
    const random = seededRandom(-seed);
    while (withKills && !isOver) {
      await sleep(random.below(1000));
      random.pick(world.authors).session.kill({ withServer: false });
    }
  };
  const striking = strike();
  try {
    await Promise.all(world.authors.map(play));
  } finally {
    isOver = true;
    await striking;
  }
}

/** Applied while no call runs. */
async function audit({ scratch, model, authors }) {
  for (const author of authors) await resume(author);
  const [working, inHead] = [workingWords(scratch), wordsAt(scratch, 'HEAD')];
  const mayBeAway = (word) => {
    const author = model.words.get(word);
    return author === undefined ? !inHead.includes(word) : author.isParked;
  };
  const expected = [...model.words.keys()].filter(
    (word) => working.includes(word) || !mayBeAway(word),
  );
  const fault = difference(working, expected);
  model.check("the tree has everyone's work, once", !fault, fault);
  for (const path of PATHS) {
    model.check('no file holds a fragment', isWhole(scratch.read(path)), scratch.read(path));
  }
  const staged = scratch.git('diff', '--cached');
  model.check('the index follows HEAD', staged === '', staged);

  for (const ref of new Set(model.committedTo.values())) {
    const there = [...wordsAt(scratch, ref), ...inHead];
    const own = [...model.committedTo].filter(([, to]) => to === ref).map(([word]) => word);
    const missing = without(own, there);
    const uncommitted = there.filter(
      (word) => model.words.get(word) && !model.committedTo.has(word),
    );
    const detail = `${ref} lacks ${missing}, and has the uncommitted ${uncommitted}`;
    model.check(
      'a branch has what was committed',
      missing.length + uncommitted.length === 0,
      detail,
    );
  }
}

async function main({ seed, agents, rounds, steps }) {
  const world = createWorld();
  const { model, authors } = world;
  for (let rank = 0; rank < agents; rank++) {
    authors.push(new Author(world, `agent${rank}`, { staysOnHead: rank % 5 === 4 }));
  }
  const opening = (_, rank) => OPENINGS[rank % OPENINGS.length];
  const atRandom = (random) => Array.from({ length: steps }, () => random.pick(ACTIONS));
  try {
    await Promise.all(authors.map((author) => author.start()));
    // After a violation the model no longer knows what to expect.
    for (let round = 0; round <= rounds && model.violations.length === 0; round++) {
      const withKills = round > 0 && round % 2 === 0;
      await playRound(world, seed * 1000 + round, round === 0 ? opening : atRandom, withKills);
      await audit(world);
    }
  } finally {
    await Promise.all(authors.map(({ session }) => session.server?.close()));
    world.scratch.remove();
  }
  const { violations, checked } = model;
  if (violations.length > 0) violations[0].evidence = world.log.slice(-STEPS_SHOWN);
  console.log(JSON.stringify({ violations, checked }));
}

await main(JSON.parse(process.argv[2]));
