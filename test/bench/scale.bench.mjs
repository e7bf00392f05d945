import { appendFileSync } from 'node:fs';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { addUpstream, fillBoard, loadRecorder, numbered, pushUpstream } from './inputs.mjs';
import {
  GIT_FLOOR,
  ms,
  mustCall,
  mustRun,
  NODE_FLOOR,
  PAIR,
  sourceFiles,
  sourcePath,
  timeInTurns,
  times,
} from './measure.mjs';

const DAY = 24 * 60 * 60 * 1000;
const SESSION = { CODEX_SESSION_ID: 'own' };
const CLIENT = 'codex-mcp-client';
const FILE = 'own.ts';
const SMALL = `// top\n${numbered(200).join('')}`;

async function repeat(count, action) {
  for (let at = 0; at < count; at++) await action(at);
}

const callInSession = (server, tool, input) =>
  mustCall(server, tool, input, { meta: { sessionId: 'own' } });

async function asPeer(scratch, use) {
  const peer = await connectMcp(scratch, { agent: 'peer' });
  await use((tool, input) => callInSession(peer, tool, input));
  await peer.close();
}

/** Each makes one thing large. The timed agent works on FILE, which starts as `content`. */
const INPUTS = {
  small: {},
  '5,000 changed files': {
    files: 5000,
    fill(scratch) {
      for (const path of Object.keys(sourceFiles(5000))) appendFileSync(scratch.path(path), '//\n');
    },
  },
  'a file of 100,000 lines': { content: `// top\n${numbered(100_000).join('')}` },
  'a minified line of 2 MB': {
    content: `// top\n${numbered(100_000).join('').replace(/\s/g, '')}\n`,
  },
  'a month of journal': {
    async fill(scratch) {
      const record = await loadRecorder();
      const paths = [FILE, ...Object.keys(sourceFiles(9))];
      const start = Date.now() - 29 * DAY;
      await repeat(1000, async (at) => {
        for (const path of paths) scratch.write({ [path]: `${SMALL}// version ${at}\n` });
        const now = () => start + at * 0.029 * DAY;
        await record(scratch, { paths, author: 'peer', now });
      });
      scratch.commit({});
    },
  },
  '50 branches': {
    async fill(scratch) {
      const record = await loadRecorder();
      await repeat(50, async (at) => {
        const [author, path] = [`peer-${at}`, sourcePath(at)];
        appendFileSync(scratch.path(path), '//\n');
        await record(scratch, { paths: [path], author });
        mustRun(scratch, [...PAIR, '--agent', author, 'switch', `part-${at}`]);
        mustRun(scratch, [...PAIR, '--agent', author, 'commit', '-m', 'part']);
      });
    },
  },
  '50,000 files': { files: 50_000 },
  '1,000 claims': {
    fill: (scratch) =>
      asPeer(scratch, (call) =>
        repeat(1000, (at) => call('claim', { paths: [`held/${at}.ts`], note: `part ${at}` })),
      ),
  },
  '1,000 tasks': {
    fill: (scratch) =>
      asPeer(scratch, (call) =>
        repeat(1000, (at) => call('task', { action: 'add', text: `Do part ${at}` })),
      ),
  },
};

/** Every operation that an agent calls, in an order in which each has something to do. */
function tasksIn(scratch, server) {
  let serial = 0;
  const cli = (...args) => {
    const env = { ...SESSION, TMPDIR: scratch.base };
    return () => mustRun(scratch, [...PAIR, ...args], { env });
  };
  const tool = (name, input) => () => callInSession(server, name, input);
  const processOf = (host) => (payload) => {
    const input = JSON.stringify(payload);
    return mustRun(scratch, [...PAIR, 'hook', host], { input }).stdout;
  };
  const hooks = {
    process: processOf('codex'),
    server: (payload) => callInSession(server, 'hook', { ...payload, host: 'codex' }),
  };
  const around = async (hook, tool_name, command, act) => {
    const call = { tool_name, tool_input: { command }, tool_use_id: `call-${++serial}` };
    const common = { session_id: 'own', cwd: scratch.root, ...call };
    const reply = String(await hook({ ...common, hook_event_name: 'PreToolUse' }));
    if (reply.includes('"deny"')) throw new Error(`${command} was refused: ${reply}`);
    act?.();
    await hook({ ...common, hook_event_name: 'PostToolUse' });
  };
  const edit = (hook) => () => {
    const line = `// edit ${serial}`;
    const patch = `*** Begin Patch\n*** Update File: ${FILE}\n@@\n // top\n+${line}\n*** End Patch`;
    const write = () => scratch.write({ [FILE]: scratch.read(FILE).replace('\n', `\n${line}\n`) });
    return around(hook, 'apply_patch', patch, write);
  };
  const afterEdit = (run) => ({ before: edit(hooks.server), run });
  const bothHooks = (name, hook) => ({
    [`${name}: edit`]: afterEdit(edit(hook)),
    [`${name}: read-only command`]: () => around(hook, 'Bash', 'ls'),
    [`${name}: git add`]: () => around(hook, 'Bash', `git add ${FILE}`),
    [`${name}: unknown command`]: () => around(hook, 'Bash', 'make'),
  });
  return {
    node: () => mustRun(scratch, NODE_FLOOR),
    git: () => mustRun(scratch, GIT_FLOOR),
    ...bothHooks('Two hook processes', hooks.process),
    ...bothHooks('Two hooks in the server', hooks.server),
    'Two hook processes: PowerShell': () =>
      around(processOf('claude'), 'PowerShell', 'Remove-Item -Recurse build'),
    'pair status': cli('status'),
    'pair claim': cli('claim', FILE),
    'pair release': cli('release'),
    'pair say': cli('say', 'hello'),
    'pair board': cli('board'),
    'pair task list': cli('task', 'list'),
    'pair decide': cli('decide'),
    'pair memory search': cli('memory', 'search', 'parser'),
    'pair diff': cli('diff'),
    'pair diff --mine': cli('diff', '--mine'),
    'pair who': cli('who', FILE),
    'pair history': cli('history'),
    'pair log': cli('log'),
    'pair check': cli('check', '--', 'true'),
    ...taskSteps(scratch, cli),
    'pair undo': cli('undo'),
    'pair restore': cli('restore', FILE),
    'pair commit': cli('commit', '-m', 'work'),
    'pair init': cli('init'),
    'pair setup --dry-run': cli('setup', 'codex', '--dry-run'),
    pair_status: afterEdit(tool('status')),
    pair_claim: tool('claim', { paths: [FILE] }),
    pair_release: tool('release'),
    pair_say: tool('say', { text: 'hello' }),
    pair_board: tool('board'),
    'pair_task list': tool('task', { action: 'list' }),
    pair_diff: tool('diff'),
    pair_commit: tool('commit', { message: 'work' }),
    ...branchSteps('pair ', scratch, edit(hooks.server), {
      switchTo: (branch) => cli('switch', branch)(),
      commit: cli('commit', '-m', 'work'),
      list: cli('branches'),
      pull: cli('pull'),
      park: cli('park'),
    }),
    ...branchSteps('pair_branch ', scratch, edit(hooks.server), {
      switchTo: (branch) => tool('branch', { action: 'switch', branch })(),
      commit: tool('commit', { message: 'work' }),
      list: tool('branch', { action: 'list' }),
      pull: tool('branch', { action: 'pull' }),
      park: tool('branch', { action: 'park' }),
    }),
  };
}

/** A branch from its start until it is parked, while a colleague pushes to the upstream. */
function branchSteps(prefix, scratch, edit, { switchTo, commit, list, pull, park }) {
  const branchOf = (round) => `${prefix.trim()}-${round}`;
  const start = async () => {
    scratch.git('push', '-q');
    await edit();
  };
  const steps = {
    switch: { before: start, run: (round) => switchTo(branchOf(round)) },
    'commit to a branch': commit,
    'list of branches': list,
    pull: { before: (round) => pushUpstream(scratch, { 'news.txt': branchOf(round) }), run: pull },
    park,
    'switch to a parked branch': (round) => switchTo(branchOf(round)),
    'park again': park,
  };
  return Object.fromEntries(Object.entries(steps).map(([name, step]) => [prefix + name, step]));
}

/** One task from start to end, with a review of its plan and one of its lines. */
function taskSteps(scratch, cli) {
  let id;
  const step =
    (...args) =>
    () =>
      cli(...args, id)();
  const agree = () =>
    mustRun(scratch, [...PAIR, '--agent=reviewer', 'review', 'answer', 'agree', '--task', id]);
  return {
    'pair task add': () => {
      const { stdout } = cli('task', 'add', 'Fix it', '--navigator=reviewer', '--json')();
      id = JSON.parse(stdout).task.id;
    },
    'pair task take': step('task', 'take'),
    'pair review ask': step('review', 'ask', 'My plan', '--kind=plan', '--wait=0', '--task'),
    'pair review answer': agree,
    'pair task done': step('task', 'done', '--text=Fixed', '--tested=by hand', '--wait=0'),
    'pair task show': { before: agree, run: step('task', 'show') },
  };
}

async function timeInput({ files = 200, content = SMALL, fill }) {
  const scratch = new Scratch({ ...sourceFiles(files), [FILE]: content });
  try {
    addUpstream(scratch);
    await fill?.(scratch);
    const server = await connectMcp(scratch, { clientName: CLIENT });
    const time = await timeInTurns(tasksIn(scratch, server), { rounds: 3, warmUp: 1 });
    await server.close();
    return time;
  } finally {
    scratch.remove();
  }
}

async function timeTaskState(report) {
  const boards = { short: new Scratch({}), long: new Scratch({}) };
  fillBoard(boards.short, 100);
  fillBoard(boards.long, 1_000_000);
  const inEach = (...args) =>
    Object.fromEntries(
      Object.entries(boards).map(([name, scratch]) => [
        name,
        () => mustRun(scratch, [...PAIR, '--agent=alpha', 'task', ...args]),
      ]),
    );
  await timeInTurns(inEach('add', 'Fix the parser'), { rounds: 1, warmUp: 0 });
  const { short, long } = await timeInTurns(inEach('list'));
  report({
    work: 'pair task list, 1,000,000 events',
    measured: `${ms(long)}, ${times(long, short)}`,
    floor: `100 events ${ms(short)}`,
    target: '≤ 1.10 ×',
    met: long <= 1.1 * short,
  });
  for (const scratch of Object.values(boards)) scratch.remove();
}

/** SCALE names some of the inputs, by a regular expression. */
export default async function run({ report }) {
  const wanted = new RegExp(process.env.SCALE ?? '');
  for (const [name, input] of Object.entries(INPUTS).filter(([each]) => wanted.test(each))) {
    const { node, git, ...time } = await timeInput(input);
    for (const [work, each] of Object.entries(time)) {
      const processes = work.startsWith('pair ') ? 1 : 2 * Number(work.includes('processes'));
      const floor = processes * node + git;
      report({
        work: `${work}, ${name}`,
        measured: `${ms(each)}, ${times(each, floor)}`,
        floor: `${processes} × node -e 0 + git status ${ms(floor)}`,
      });
    }
  }
  if (wanted.test('events')) await timeTaskState(report);
}
