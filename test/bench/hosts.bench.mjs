// The time that Pair adds to a tool call in real Claude Code, with a peer at work. Two sessions
// take turns in one repository: one is guarded, and the other has the plugin switched off.
// A rival gets the same repository and a peer of its own, and takes its turns with those two.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { provision } from '../hosts/support/provision.mjs';
import { Stage } from '../hosts/support/stage.mjs';
import {
  GIT_FLOOR,
  ms,
  mustRun,
  NODE_FLOOR,
  sourceFiles,
  sourcePath,
  timeInTurns,
  times,
  versus,
} from './measure.mjs';

const ROUNDS = { rounds: 21, warmUp: 4 };
const PLUGIN_OFF = JSON.stringify({ enabledPlugins: { 'pair@skills-dir': false } });
const IN_PROCESS_SHARE = 0.6;
const HOOK_PROCESS_SHARE = 1.5;
const SCRIPTS = { 'task.sh': 'true\n', 'append.sh': 'echo // >> "$1"\n' };
const PEERS_FILE = sourcePath(199);

/** Each session has files of its own, from `base` on. `share` is the target, in starts of Node. */
const CALLS = {
  'repeat edit': {
    share: IN_PROCESS_SHARE,
    before: (agent, base) => agent.read(sourcePath(base)),
    run: (agent, base, round) =>
      replace(agent, sourcePath(base), `${base};`, `${base}; // ${round}`),
  },
  'shell command that reads': {
    share: IN_PROCESS_SHARE,
    run: (agent) => agent.shell('ls src/part0 | head -3'),
  },
  'shell command with known targets': {
    share: IN_PROCESS_SHARE,
    run: (agent, base, round) => agent.shell(`echo "// ${round}" >> ${sourcePath(base + 1)}`),
  },
  'first edit of a file': {
    share: IN_PROCESS_SHARE,
    before: (agent, base, round) => agent.read(sourcePath(base + 10 + round)),
    run: (agent, base, round) => replace(agent, sourcePath(base + 10 + round), 'const', 'let'),
  },
  'git command': {
    share: 1,
    run: (agent, base) => agent.shell(`git add ${sourcePath(base + 1)}`),
  },
  read: { run: (agent, base, round) => agent.read(sourcePath(base + 40 + round)) },
  'shell command of unknown effect': { share: 1, run: (agent) => agent.shell('sh task.sh') },
  'the same, when it writes a file': {
    share: 1,
    run: (agent, base) => agent.shell(`sh append.sh ${sourcePath(base + 2)}`),
  },
};

function replace(agent, path, old_string, new_string) {
  const input = { file_path: agent.stage.path(path), old_string, new_string };
  return agent.call({ tool: 'Edit', input });
}

export default async function run({ report, rival }) {
  const obstacle = provision('claude');
  if (obstacle) throw new Error(`Claude Code cannot run here: ${obstacle}`);
  for (const size of [200, 50_000]) {
    const newStage = () => new Stage(['claude'], { ...sourceFiles(size), ...SCRIPTS });
    const stage = newStage();
    const rivalStage = rival.setup ? newStage() : undefined;
    try {
      stage.setUp();
      if (rivalStage) mustRun(rivalStage, ['sh', '-c', rival.setup]);
      const ours = await startGuarded('Pair', stage);
      const theirs = rivalStage && (await startGuarded('The rival', rivalStage));
      await timeCalls(ours, theirs, size, report);
      await timeHookProcess(stage, size, report);
    } finally {
      await Promise.all([stage.close(), rivalStage?.close()]);
    }
  }
}

/** The session to time and its peer, under whichever guard is set up on the stage. */
async function startGuarded(name, stage) {
  return { name, stage, peer: await stage.agent('claude'), agent: await stage.agent('claude') };
}

/** Hooks that are not loaded, or that fail, are fast. */
async function proveItGuards({ name, stage, peer, agent }) {
  await peer.edit(PEERS_FILE, 'export ', 'export /* peer */ ');
  const edited = stage.read(PEERS_FILE);
  if (!edited.includes('peer')) throw new Error(`${name} did not let the peer edit its file.`);
  const told = await agent.shell(`git checkout -- ${PEERS_FILE}`);
  if (stage.read(PEERS_FILE) !== edited) {
    throw new Error(`${name} let a session discard its peer's edit, so it is not timed:\n${told}`);
  }
}

async function timeCalls(ours, theirs, size, report) {
  const { stage } = ours;
  const plain = await stage.agent('claude', { flags: ['--settings', PLUGIN_OFF] });
  if (plain.tools.join().includes('pair')) throw new Error('The plain session has loaded Pair.');
  const guards = theirs ? [ours, theirs] : [ours];
  for (const guard of guards) await proveItGuards(guard);

  for (const [name, { share, before, run }] of Object.entries(CALLS)) {
    for (const { peer } of guards) await peer.shell('true');
    const task = (agent, base) => ({
      before: (round) => before?.(agent, base, round),
      async run(round) {
        const told = await run(agent, base, round);
        if (/refused|error|Exit code/.test(told)) throw new Error(`${name} failed: ${told}`);
      },
    });
    const tasks = {
      withPair: task(ours.agent, 0),
      without: task(plain, 100),
      node: () => mustRun(stage, NODE_FLOOR),
      status: () => mustRun(stage, GIT_FLOOR),
      // A host works on for a moment after a call, so neither guard's turn follows another call.
      ...(theirs && { withRival: task(theirs.agent, 0), rest: () => sleep(20) }),
    };
    const { withPair, withRival, without, node, status } = await timeInTurns(tasks, ROUNDS);
    const added = withPair - without;
    const allowed = share * node;
    report({
      work: `${name}, ${size} files`,
      measured: `${ms(added)} added to ${ms(without)}, ${times(added, node)} node`,
      floor: `node ${ms(node)}, git status ${ms(status)}`,
      ...(share === undefined
        ? { target: 'no hook' }
        : { target: `≤ ${ms(allowed)}`, met: added <= allowed }),
      rival: versus(added, theirs && withRival - without),
    });
  }
  for (const guard of guards) await proveItGuards(guard);
}

/** The launcher as Gemini CLI and Copilot CLI start it, around a repeat edit. */
async function timeHookProcess(stage, size, report) {
  const launcher = join(stage.home, '.local/share/pair/bin/pair');
  const path = sourcePath(190);
  const hook = (hook_event_name, content) => {
    const tool_input = { file_path: path, content };
    const payload = {
      hook_event_name,
      session_id: 'one',
      cwd: stage.root,
      tool_name: 'write_file',
      tool_input,
    };
    const { stdout } = mustRun(stage, [launcher, 'hook', 'gemini'], {
      input: JSON.stringify(payload),
    });
    if (stdout.includes('deny')) throw new Error(`The edit was refused: ${stdout}`);
  };
  const contentOf = (round) => `export const round = ${round};\n`;
  const tasks = {
    before: (round) => hook('BeforeTool', contentOf(round)),
    after: {
      before: (round) => stage.write({ [path]: contentOf(round) }),
      run: (round) => hook('AfterTool', contentOf(round)),
    },
    node: () => mustRun(stage, NODE_FLOOR),
  };
  const { node, ...hooks } = await timeInTurns(tasks, ROUNDS);
  const { stdout: diagnosis } = stage.pair(['doctor']);
  if (diagnosis.includes('went through unguarded')) throw new Error(`Hooks failed:\n${diagnosis}`);
  for (const [when, time] of Object.entries(hooks)) {
    report({
      work: `hook process ${when} a repeat edit, ${size} files`,
      measured: `${ms(time)}, ${times(time, node)} node`,
      floor: `node ${ms(node)}`,
      target: `≤ ${HOOK_PROCESS_SHARE} × node`,
      met: time <= HOOK_PROCESS_SHARE * node,
    });
  }
}
