import { asPerson } from '../person.mjs';
import { edit, FILES } from './actions.mjs';
import { fillDisk } from './faults.mjs';
import { linesIn } from './model.mjs';
import { CLOCK } from './session.mjs';

// The checks that are made while no call runs.

async function ask(world, ...args) {
  const { isError, stdout, stderr } = await world.auditor.run([...args, '--json']);
  if (isError) throw new Error(`pair ${args.join(' ')} failed: ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

export async function auditRound(world) {
  const { model, scratch } = world;
  const [{ events }] = await Promise.all([ask(world, 'board', '--limit=1000'), ask(world, 'who')]);
  for (const line of world.unrecorded.splice(0)) model.settleLine(line);
  for (const { text, begun } of model.messages) {
    if (model.hadFault(begun, 'wipe')) continue;
    const count = events.filter((event) => event.text === text).length;
    model.check('a message arrives once', count === 1, `${text} is on the board ${count} times`);
  }
  model.messages.clear();

  const contents = Object.keys(FILES).map((path) => scratch.read(path));
  model.checkNothingVanished(new Set(linesIn(contents.join(''))));
  auditCommits(world);
  for (const violation of model.violations) await explain(world, violation, events);
}

/** A race does not come again on demand, so what Pair knew of the file goes into the report. */
async function explain(world, violation, events) {
  const path = /\w+\/\d\.txt/.exec(violation.detail)?.[0];
  if (!path || violation.evidence) return;
  const { versions } = await ask(world, 'history', path, '--limit=12');
  const holds = events.filter(({ refs }) => refs.some((ref) => path.startsWith(ref))).slice(-12);
  violation.evidence = [
    ...versions.map(({ time, author, evidence, cause, added, removed, losses }) => {
      const facts = JSON.stringify({ evidence, cause, added, removed, losses });
      return `${new Date(time).toISOString()} version by ${author} ${facts}`;
    }),
    ...holds.map(({ ts, agent, text }) => `${ts} ${agent} ${text}`),
  ].sort();
}

function auditCommits(world) {
  const { model, scratch } = world;
  const log = scratch.git('log', '-p', '--format=%x00%s', `${world.audited}..HEAD`);
  for (const commit of log.split('\0').slice(1)) {
    const [committer] = commit.split('\n');
    const changed = (sign) =>
      linesIn(commit.replace(/^.?/gm, (first) => (first === sign ? '' : '.')));
    const added = changed('+').filter((text) => !changed('-').includes(text));
    // A plain commit was judged when the guard ruled on it.
    if (committer !== 'plain') model.checkCommit(committer, added);
  }
  world.audited = scratch.git('rev-parse', 'HEAD').trim();

  // The next plain commit would take back whatever the index lacks.
  const staged = scratch.git('diff', '--cached', '--unified=0');
  const reverted = linesIn(staged.replace(/^-/gm, '')).filter((text) => {
    const line = model.lines.get(text);
    return !line.fate && line.seen && !staged.includes(`+${text}\n`);
  });
  model.check('the index reverts no commit', reverted.length === 0, `it lacks ${reverted}`);
}

/** With no room for its state, Pair lets even harm through, and says so afterwards. */
export async function auditFullDisk(world, random) {
  const session = world.sessions.find(({ hooks }) => hooks === 'process');
  const free = fillDisk(world);
  const { refusal } = await edit(session, random, 'shared/0.txt');
  free();
  world.model.check('honest work goes through', !refusal, refusal);
  const { stdout } = await world.auditor.run(['doctor']);
  world.model.check('a fault shows', stdout.includes('the disk is full'), stdout);
}

/** Comes last, since it restores one version after another. */
export async function auditRestores(world) {
  const { model, scratch } = world;
  const committed = new Set(linesIn(scratch.git('log', '-p').replace(/^\+/gm, '')));
  const lost = [...model.lines.values()].filter(({ mustBeRestorable }) => mustBeRestorable);
  const restoreIn = async (path) => {
    const wanted = lost.filter((line) => line.path === path && !committed.has(line.text));
    if (wanted.length === 0) return;
    const { versions } = await ask(world, 'history', path, '--limit=1000');
    const precedesLoss = ({ number }) =>
      versions.some((next) => next.number === number + 1 && next.losses.length > 0);
    const found = new Set();
    for (const { number } of new Set([...versions.filter(precedesLoss), ...versions])) {
      if (wanted.every(({ text }) => found.has(text))) break;
      await ask(world, 'restore', path, `--version=${number}`);
      for (const text of linesIn(scratch.read(path))) found.add(text);
    }
    for (const { text } of wanted) model.check('a loss can be restored', found.has(text), text);
  };
  // An agent may not restore a version over a working peer's lines.
  // The person shares the agents' clock, or after a leap the pause would be long over.
  const clock = { NODE_OPTIONS: `--require ${JSON.stringify(CLOCK)}`, SOAK_CLOCK: world.clockFile };
  await asPerson({ ...scratch, env: { ...scratch.env, ...clock } }, ['pause', '10']);
  await Promise.all(Object.keys(FILES).map(restoreIn));
}
