// The time that Pair adds to a tool call in real Claude Code, with a peer at work. Two sessions
// take turns in one repository: one is guarded, and the other has the plugin switched off.
import { join } from 'node:path';
import { provision } from '../hosts/support/provision.mjs';
import { Stage } from '../hosts/support/stage.mjs';
import { ms, mustRun, NODE_FLOOR, sourceFiles, timeInTurns, times } from './measure.mjs';

const ROUNDS = { rounds: 21, warmUp: 4 };
const PLUGIN_OFF = JSON.stringify({ enabledPlugins: { 'pair@skills-dir': false } });
const IN_PROCESS_SHARE = 0.6;
const HOOK_PROCESS_SHARE = 1.5;

const fileOf = (index) => `src/part${Math.floor(index / 100)}/file${index}.ts`;

/** Each session has files of its own, from `base` on. `statuses` is the target's `git status` count. */
const CALLS = {
  'repeat edit': {
    statuses: 0,
    before: (agent, base) => agent.read(fileOf(base)),
    run: (agent, base, round) => replace(agent, fileOf(base), `${base};`, `${base}; // ${round}`),
  },
  'shell command that reads': {
    statuses: 0,
    run: (agent) => agent.shell('ls src/part0 | head -3'),
  },
  'shell command with known targets': {
    statuses: 0,
    run: (agent, base, round) => agent.shell(`echo "// ${round}" >> ${fileOf(base + 1)}`),
  },
  'first edit of a file': {
    statuses: 1,
    before: (agent, base, round) => agent.read(fileOf(base + 10 + round)),
    run: (agent, base, round) => replace(agent, fileOf(base + 10 + round), 'const', 'let'),
  },
  'git command': { statuses: 1, run: (agent, base) => agent.shell(`git add ${fileOf(base + 1)}`) },
  read: { run: (agent, base, round) => agent.read(fileOf(base + 40 + round)) },
  'shell command of unknown effect': { statuses: 2, run: (agent) => agent.shell('sh task.sh') },
};

function replace(agent, path, old_string, new_string) {
  const input = { file_path: agent.stage.path(path), old_string, new_string };
  return agent.call({ tool: 'Edit', input });
}

export default async function run({ report }) {
  const obstacle = provision('claude');
  if (obstacle) throw new Error(`Claude Code cannot run here: ${obstacle}`);
  for (const size of [200, 50_000]) {
    const stage = new Stage(['claude'], { ...sourceFiles(size), 'task.sh': 'true\n' }).setUp();
    try {
      const peer = await stage.agent('claude');
      await peer.edit(fileOf(199), 'const', 'var');
      await timeCalls(stage, peer, size, report);
      await timeHookProcess(stage, size, report);
    } finally {
      await stage.close();
    }
  }
}

async function timeCalls(stage, peer, size, report) {
  const guarded = await stage.agent('claude');
  const plain = await stage.agent('claude', { flags: ['--settings', PLUGIN_OFF] });
  if (plain.tools.join().includes('pair')) throw new Error('The plain session has loaded Pair.');

  for (const [name, { statuses, before, run }] of Object.entries(CALLS)) {
    await peer.shell('true');
    const task = (agent, base) => ({
      before: (round) => before?.(agent, base, round),
      async run(round) {
        const told = await run(agent, base, round);
        if (/refused|error|Exit code/.test(told)) throw new Error(`${name} failed: ${told}`);
      },
    });
    const tasks = {
      withPair: task(guarded, 0),
      without: task(plain, 100),
      node: () => mustRun(stage, NODE_FLOOR),
      status: () => mustRun(stage, ['git', 'status', '--porcelain']),
    };
    const { withPair, without, node, status } = await timeInTurns(tasks, ROUNDS);
    const added = withPair - without;
    const allowed = IN_PROCESS_SHARE * node + statuses * status;
    report({
      work: `${name}, ${size} files`,
      measured: `${ms(added)} added to ${ms(without)}, ${times(added, node)} node`,
      floor: `node ${ms(node)}, git status ${ms(status)}`,
      ...(statuses === undefined
        ? { target: 'no hook' }
        : { target: `≤ ${ms(allowed)}`, met: added <= allowed }),
    });
  }
}

/** The launcher as Gemini CLI and Copilot CLI start it, around a repeat edit. */
async function timeHookProcess(stage, size, report) {
  const launcher = join(stage.home, '.local/share/pair/bin/pair');
  const path = fileOf(190);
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
