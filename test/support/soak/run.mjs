// Runs one soak, and prints its result as JSON. `soak` in start.mjs gives it its arguments.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scratch } from '../scratch.mjs';
import { actionsOf, FILES, openingOf } from './actions.mjs';
import { auditFullDisk, auditRestores, auditRound } from './audit.mjs';
import { FAULTS } from './faults.mjs';
import { Model } from './model.mjs';
import { seededRandom } from './random.mjs';
import { Session } from './session.mjs';

const KINDS = [
  ...Array(5).fill({ hooks: 'process', tools: 'process' }),
  ...Array(6).fill({ hooks: 'mcp', tools: 'mcp' }),
  ...Array(2).fill({ tools: 'mcp' }),
  ...Array(3).fill({ tools: 'process', isNamed: true }),
];

function createWorld(outside) {
  const scratch = new Scratch(FILES);
  // Faults are noted in the user's data folder when the checkout's disk is full.
  mkdirSync(join(outside, '.local', 'share', 'pair'), { recursive: true });
  scratch.env.GIT_CONFIG_GLOBAL = join(scratch.home, '.gitconfig');
  scratch.env.HOME = outside;
  const world = {
    scratch,
    model: new Model(),
    sessions: [],
    /** Lines written under a claim, which wait in a snapshot for the next recording. */
    unrecorded: [],
    audited: scratch.git('rev-parse', 'HEAD').trim(),
    clockFile: join(outside, 'clock'),
    jumps: [[0, 0]],
    leapt: 0,
    /** Whole or not at all. False when the disk is full. */
    write(session, path, content) {
      const staged = join(scratch.base, 'staged');
      try {
        writeFileSync(staged, content);
      } catch {
        rmSync(staged, { force: true });
        return false;
      }
      renameSync(staged, scratch.path(path));
      world.model.noteWrite(session, path);
      return true;
    },
  };
  writeFileSync(world.clockFile, JSON.stringify(world.jumps));
  world.auditor = new Session(world, 'auditor', { isNamed: true });
  return world;
}

/** A newcomer takes the place of each session that has ended. */
async function startSessions(world, round) {
  const start = async (kind, rank) => {
    if (world.sessions[rank] && !world.sessions[rank].hasEnded) return;
    const session = new Session(world, `agent${rank}.${round}`, kind);
    world.sessions[rank] = session;
    await session.connect();
    session.promptedAt = world.model.now();
    if (session.hooks) await session.hook('UserPromptSubmit', { prompt: 'work' });
  };
  await Promise.all(KINDS.map(start));
}

async function playRound(world, seed, fault, steps) {
  const play = async (session, rank) => {
    const random = seededRandom(seed * KINDS.length + rank);
    const pick = () => random.pick(actionsOf(session));
    for (const action of fault ? Array.from({ length: steps }, pick) : openingOf(session, rank)) {
      if (!session.hasEnded) await action(session, random);
    }
  };
  const strike = async () => {
    const random = seededRandom(-seed);
    await sleep(random.below(150 * steps));
    await FAULTS[fault]?.(world, random);
  };
  await Promise.all([...world.sessions.map(play), strike()]);
}

async function main({ seed, faults, steps, hasSmallDisk, outside }) {
  const world = createWorld(outside);
  const rounds = [undefined, ...faults.filter((fault) => hasSmallDisk || fault !== 'disk')];
  try {
    for (const [round, fault] of rounds.entries()) {
      await startSessions(world, round);
      await playRound(world, seed * 1000 + round, fault, steps);
      await auditRound(world);
      if (fault === 'wipe') await admitNewcomers(world, round);
    }
    if (hasSmallDisk) await auditFullDisk(world, seededRandom(seed));
    await auditRestores(world);
  } finally {
    await Promise.all(world.sessions.map(({ server }) => server?.close()));
    world.scratch.remove();
  }
  const { violations, checked } = world.model;
  console.log(JSON.stringify({ violations, checked }));
}

/** The first to call after a wipe must not be taken for earlier authors. */
async function admitNewcomers(world, round) {
  await FAULTS.wipe(world);
  const admit = async (rank) => {
    const newcomer = new Session(world, `newcomer${rank}.${round}`, {});
    await newcomer.run(['say', 'hello']);
    const { stdout, isError } = await newcomer.run(['diff', '--mine']);
    world.model.check(
      'a newcomer inherits nothing',
      !isError && !stdout.includes('+line '),
      stdout,
    );
  };
  await Promise.all([0, 1, 2, 3].map(admit));
}

await main(JSON.parse(process.argv[2]));
