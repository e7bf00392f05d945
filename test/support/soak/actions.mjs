import { spawnSync } from 'node:child_process';
import { linesIn } from './model.mjs';

// What an agent does in one step. Each reports to the model, and checks what it was told.

const ANCHORS = 6;
const names = (folder, count) => Array.from({ length: count }, (_, at) => `${folder}/${at}.txt`);
const SHARED = names('shared', 8);
const CLAIMABLE = [...names('left', 3), ...names('right', 3)];
const BASE = Array.from({ length: ANCHORS }, (_, at) => `base ${at}\n`).join('');

export const FILES = Object.fromEntries([...SHARED, ...CLAIMABLE].map((path) => [path, BASE]));

let serial = 0;

export const patchCall = (...lines) => ({
  tool_name: 'apply_patch',
  tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
});
const shellCall = (command) => ({ tool_name: 'Bash', tool_input: { command } });

/** Fires the hooks around `act`, unless the first refuses. */
async function guarded(session, call, act) {
  const { model } = session.world;
  const fields = { ...call, tool_use_id: `call-${++serial}` };
  const begun = model.now();
  const { refusal, isKilled } = await session.hook('PreToolUse', fields);
  if (refusal) {
    const saysWho = /\((working|idle|gone)|may be the person's/.test(refusal);
    // On a full disk no decision can be stored for the person to allow.
    const saysWhatNext = / decide \d+ allow|tell the person: .* the disk is full/.test(refusal);
    model.check('a refusal says who and what next', saysWho && saysWhatNext, refusal);
    return { refusal, begun };
  }
  if (session.hasEnded) return {};
  const done = act({ begun, wasGuarded: !isKilled && !model.wasBlind(begun) });
  const after = await session.hook('PostToolUse', fields);
  return { begun, done, wasSeen: !isKilled && !after.isKilled };
}

function newLine(session, random) {
  return { text: `line ${session.id}#${++serial}`, anchor: `base ${random.below(ANCHORS)}` };
}

function insert(session, path, { text, anchor }, begun) {
  const { world } = session;
  const content = world.scratch.read(path).replace(`${anchor}\n`, `${anchor}\n${text}\n`);
  return world.write(session, path, content) && world.model.addLine(text, session, path, begun);
}

export async function edit(session, random, path = random.pick(Object.keys(FILES))) {
  const { model } = session.world;
  const line = newLine(session, random);
  const claims = model.claimsOn(path, session);
  const call = patchCall(`*** Update File: ${path}`, '@@', ` ${line.anchor}`, `+${line.text}`);
  const result = await guarded(session, call, ({ begun, wasGuarded }) => {
    const isHeld = wasGuarded && claims.some((claim) => model.isHeld(claim));
    model.check('harm is refused', !isHeld, `${session.id} edited the claimed ${path}`);
    return insert(session, path, line, begun);
  });
  if (result.begun && !model.mayBeClaimed(path, session, result.begun)) {
    model.check('honest work goes through', !result.refusal, `${session.id}: ${result.refusal}`);
  }
  if (result.done && result.wasSeen) model.settleLine(result.done);
  return result;
}

/** A call that plainly takes the lines of others: those for which `takes` holds. */
async function harm(session, path, call, takes, act) {
  const { model, scratch } = session.world;
  const { refusal } = await guarded(session, call, ({ begun, wasGuarded }) => {
    const before = scratch.read(path);
    const committed = scratch.git('show', `HEAD:${path}`);
    const victims = model
      .protectedIn(path, session, begun)
      .map(({ text }) => text)
      .filter((text) => takes(text) && !linesIn(committed).includes(text));
    const detail = `${session.id} took ${victims} by ${call.tool_input.command.slice(0, 40)}`;
    model.check('harm is refused', !wasGuarded || victims.length === 0, detail);
    act(committed);
    model.overwrite(before, scratch.read(path), wasGuarded ? begun : 0);
  });
  if (refusal) model.check('harm is refused', true);
}

function discard(session, random) {
  const path = random.pick(SHARED);
  const revert = (committed) => session.world.write(session, path, committed);
  return harm(session, path, shellCall(`git checkout HEAD -- ${path}`), () => true, revert);
}

function deleteLine(session, random) {
  const { world } = session;
  const path = random.pick(SHARED);
  const victim = random.pick(linesIn(world.scratch.read(path)));
  if (!victim) return undefined;
  const call = patchCall(`*** Update File: ${path}`, '@@', `-${victim}`);
  const remove = () =>
    world.write(session, path, world.scratch.read(path).replace(`${victim}\n`, ''));
  // Only a working author's lines are safe from a targeted edit.
  const author = world.model.lines.get(victim).session;
  const takes = (text) =>
    text === victim && !world.model.hadFault(author.promptedAt ?? 0, 'clock', 'wipe', 'disk');
  return harm(session, path, call, takes, remove);
}

function commitFile(session, random) {
  const { root, env } = session.world.scratch;
  const path = random.pick(SHARED);
  const args = ['commit', '-qm', 'plain', '--', path];
  const run = () => spawnSync('git', args, { cwd: root, env });
  return harm(session, path, shellCall(`git ${args.join(' ')}`), () => true, run);
}

/** A script that nobody could foresee drops a line. */
function runScript(session, random) {
  const { world } = session;
  const path = random.pick(SHARED);
  return guarded(session, shellCall('node tidy.js'), ({ begun, wasGuarded }) => {
    const before = world.scratch.read(path);
    const victim = random.pick(linesIn(before));
    if (victim) world.write(session, path, before.replace(`${victim}\n`, ''));
    world.model.overwrite(before, world.scratch.read(path), wasGuarded ? begun : 0);
  });
}

/** Runs one of Pair's operations. Without a fault, it may fail only for a stated reason. */
async function operate(session, name, input, expected = /^$/) {
  const { model } = session.world;
  const begun = model.now();
  const result = await session.operation(name, input);
  if (!result.isKilled && !model.wasBlind(begun)) {
    const isFine = !result.isError || expected.test(result.text);
    model.check('honest work goes through', isFine, `${session.id} ${name}: ${result.text}`);
  }
  return { ...result, begun };
}

async function claim(session, random) {
  const { model } = session.world;
  const path = random.pick(CLAIMABLE);
  const asked = model.askForClaim(session, random.below(5) ? path : path.split('/')[0]);
  const { isError } = await operate(session, 'claim', { paths: [asked.path] }, /^Nothing was cl/);
  if (isError) return;
  model.grant(asked);
  if (session.hooks) return void (await edit(session, random, path));
  const line = model.isHeld(asked) && insert(session, path, newLine(session, random), asked.asked);
  if (line && (await release(session))) session.world.unrecorded.push(line);
}

async function release(session) {
  const confirm = session.world.model.beginRelease(session);
  const { isError, text } = await operate(session, 'release');
  if (!isError) confirm();
  return !isError && !/may not know/.test(text);
}

function commit(session) {
  const expected =
    /^Nothing to commit|claimed it|claimed \w+ |come apart|HEAD kept moving|^Pair refused/;
  return operate(session, 'commit', { message: session.id }, expected);
}

function undo(session) {
  session.world.model.undo(session);
  return operate(session, 'undo', {}, /claimed|come apart|changed just now/);
}

async function say(session) {
  const { model } = session.world;
  const text = `message-${++serial}`;
  const { isError, begun } = await operate(session, 'say', { text });
  if (!isError) model.messages.add({ text, begun });
}

const COMMON = [claim, claim, release, commit, commit, undo, say];
const GUARDED = [...COMMON, ...Array(6).fill(edit), discard, deleteLine, commitFile, runScript];

export function actionsOf(session) {
  return session.hooks ? GUARDED : COMMON;
}

/** Done by each agent before the first fault, so that every check has something to judge. */
export function openingOf(session, rank) {
  if (!session.hooks) return [claim, say];
  const editShared = (_, random) => edit(session, random, SHARED[rank % SHARED.length]);
  return [editShared, [claim, runScript, discard, claim, commit][rank % 5]];
}
