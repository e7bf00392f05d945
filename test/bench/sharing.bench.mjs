import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.mjs';
import { connectServers, raceForOnePath } from '../support/races.mjs';
import { PAIR_BIN, Scratch } from '../support/scratch.mjs';
import { fillBoard } from './inputs.mjs';
import {
  limited,
  ms,
  mustCall,
  mustRun,
  NODE_FLOOR,
  PAIR,
  sourceFiles,
  sourcePath,
  timeInTurns,
  times,
  versus,
} from './measure.mjs';

const env = { PAIR_AGENT: 'bench' };

async function inRepo(fileCount, use) {
  const scratch = new Scratch(sourceFiles(fileCount));
  try {
    scratch.write({ 'src/part0/file0.ts': 'changed\n', 'notes.txt': 'new\n' });
    // Git reads again each file that is as new as the index, which no repository in use has.
    await sleep(1100);
    scratch.git('status');
    await use(scratch);
  } finally {
    scratch.remove();
  }
}

/** A rival has a repository of its own, like ours. Without one, `use` gets only ours. */
function inRepos(fileCount, rivalCommand, use) {
  return inRepo(fileCount, (ours) =>
    rivalCommand ? inRepo(fileCount, (theirs) => use(ours, theirs)) : use(ours),
  );
}

async function commandLine(scratch, rivalRepo, { report, rival }) {
  const commands = [
    ['claim', 1.6, (round) => ['claim', sourcePath(100 + round)]],
    ['say', 1.6, (round) => ['say', `message ${round}`]],
    ['board', 1.4, () => ['board']],
    ['status, 200 files', 2, () => ['status']],
    ['diff, 200 files', undefined, () => ['diff']],
  ];
  for (const [name, target, argsFor] of commands) {
    const { floor, ours, theirs } = await timeInTurns({
      floor: () => mustRun(scratch, NODE_FLOOR),
      ours: (round) => mustRun(scratch, [...PAIR, ...argsFor(round)], { env }),
      ...(rivalRepo && {
        theirs: (round) => mustRun(rivalRepo, [...rival.cli, ...argsFor(round)], { env }),
      }),
    });
    report({
      work: `CLI ${name}`,
      measured: `${ms(ours)}, ${times(ours, floor)}`,
      floor: `node -e 0: ${ms(floor)}`,
      ...(target && { target: `≤ ${target} ×`, met: ours / floor <= target }),
      rival: versus(ours, theirs),
    });
  }
}

async function withServers(fileCount, { rival }, use) {
  await inRepos(fileCount, rival.mcp, async (scratch, rivalRepo) => {
    const ours = await connectMcp(scratch, { agent: 'bench' });
    const theirs =
      rivalRepo && (await connectMcp(rivalRepo, { agent: 'bench', command: rival.mcp }));
    const onEach = (run) => ({
      ours: (round) => run(ours, round),
      ...(theirs && { theirs: (round) => run(theirs, round) }),
    });
    try {
      await use({ scratch, ours, onEach });
    } finally {
      await Promise.all([ours.close(), theirs?.close()]);
    }
  });
}

const TOOL_CALLS = {
  async 'claim and release'(server, round) {
    await mustCall(server, 'claim', { paths: [sourcePath(100 + round)] });
    await mustCall(server, 'release');
  },
  say: (server, round) => mustCall(server, 'say', { text: `message ${round}` }),
  board: (server) => mustCall(server, 'board'),
  'diff, 200 files': (server) => mustCall(server, 'diff'),
};

async function mcpTools({ ours: server, onEach }, { report }) {
  for (const [name, call] of Object.entries(TOOL_CALLS)) {
    const tasks = { floor: () => server.client.ping(), ...onEach(call) };
    const { floor, ours, theirs } = await timeInTurns(tasks);
    report({
      work: `MCP ${name}`,
      measured: ms(ours),
      floor: `ping: ${ms(floor)}`,
      rival: versus(ours, theirs),
    });
  }
}

async function mcpStatus({ scratch, onEach }, fileCount, { report }) {
  const claiming = onEach((server) => mustCall(server, 'claim', { paths: ['src/part0'] }));
  for (const claim of Object.values(claiming)) await claim();
  const { floor, ours, theirs } = await timeInTurns({
    floor: () => mustRun(scratch, ['git', 'status']),
    ...onEach((server) => mustCall(server, 'status')),
  });
  const allowed = floor * (fileCount > 200 ? 1.1 : 1) + 4;
  report({
    work: `MCP status, ${fileCount} files`,
    measured: ms(ours),
    floor: `git status: ${ms(floor)}`,
    target: `≤ ${ms(allowed)}`,
    met: ours <= allowed,
    rival: versus(ours, theirs),
  });
}

function peakMegabytes(scratch, args) {
  const probe = `${scratch.base}/peak.cjs`;
  writeFileSync(probe, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  const { stderr } = mustRun(scratch, [process.execPath, '-r', probe, PAIR_BIN, ...args], { env });
  return Number(stderr) / 1024;
}

async function longBoard(short, long, rivalRepo, { report, rival }) {
  fillBoard(short, 100);
  fillBoard(long, 1_000_000);
  if (rivalRepo) fillBoard(rivalRepo, 1_000_000);
  for (const args of [['status'], ['board'], ['say', 'hello']]) {
    const { small, large } = await timeInTurns({
      small: () => mustRun(short, [...PAIR, ...args], { env }),
      large: () => mustRun(long, [...PAIR, ...args], { env }),
    });
    // In few rounds of its own: one that reads the whole board takes seconds, and empties the caches.
    const rivalTask = { theirs: () => mustRun(rivalRepo, [...rival.cli, ...args], { env }) };
    const { theirs } = rivalRepo ? await timeInTurns(rivalTask, { rounds: 5, warmUp: 1 }) : {};
    const megabytes = peakMegabytes(long, args);
    report({
      work: `CLI ${args[0]}, 1,000,000 events`,
      measured: `${ms(large)}, ${times(large, small)}, ${megabytes.toFixed(0)} MB`,
      floor: `100 events: ${ms(small)}`,
      target: '≤ 1.1 ×, < 80 MB',
      met: large / small <= 1.1 && megabytes < 80,
      rival: versus(large, theirs),
    });
  }
}

async function callsPerSecond(servers, seconds) {
  const start = performance.now();
  let calls = 0;
  const churn = async (server, index) => {
    while (performance.now() - start < seconds * 1000) {
      await mustCall(server, 'claim', { paths: [`own-${index}`] });
      await mustCall(server, 'release', {});
      calls += 2;
    }
  };
  await Promise.all(servers.map(churn));
  return calls / ((performance.now() - start) / 1000);
}

async function contention(scratch, { report }) {
  const servers = await connectServers(scratch, 8);
  await callsPerSecond(servers, 8);
  const one = await callsPerSecond(servers.slice(0, 1), 3);
  const eight = await callsPerSecond(servers, 3);
  report({
    work: '8 MCP servers claiming and releasing',
    measured: `${eight.toFixed(0)} calls/s, ${((100 * eight) / one).toFixed(0)}%`,
    floor: `one server: ${one.toFixed(0)} calls/s`,
    target: '≥ 70%',
    met: eight / one >= 0.7,
  });

  const races = limited(2000);
  const { doubleGrants, failedCalls } = await raceForOnePath(scratch, servers, races);
  report({
    work: `${races} races of 8 servers, with first use and killed holders`,
    measured: `${doubleGrants} double grants, ${failedCalls} failed calls`,
    target: 'none',
    met: doubleGrants + failedCalls === 0,
  });
  await Promise.all(servers.map((server) => server.close()));
}

async function conversation(scratch, { report }) {
  const [sender, receiver] = await connectServers(scratch, 2);
  let waiting;
  const { delivery } = await timeInTurns({
    delivery: {
      async before() {
        waiting = mustCall(receiver, 'wait', { timeout: 10 });
        await sleep(20);
      },
      run: () => Promise.all([mustCall(sender, 'say', { text: 'hi', to: 'agent-1' }), waiting]),
    },
  });
  report({
    work: "`say` to another process's `wait` returning",
    measured: ms(delivery),
    target: '≤ 10 ms',
    met: delivery <= 10,
  });

  await mustCall(sender, 'claim', { paths: ['src/part0', 'docs'], note: 'token refresh' });
  await mustCall(receiver, 'claim', { paths: ['src/part1'], note: 'tests for the parser' });
  const bytes = Buffer.byteLength(await mustCall(sender, 'status'));
  report({
    work: 'Status reply, two agents',
    measured: `${bytes} bytes`,
    target: '≤ 1,200 bytes',
    met: bytes <= 1200,
  });
  await Promise.all([sender.close(), receiver.close()]);
}

export default async function run(options) {
  const { cli } = options.rival;
  await inRepos(200, cli, (ours, theirs) => commandLine(ours, theirs, options));
  await withServers(200, options, (servers) => mcpTools(servers, options));
  for (const count of [200, 50_000]) {
    await withServers(count, options, (servers) => mcpStatus(servers, count, options));
  }
  await inRepo(200, (short) =>
    inRepos(200, cli, (long, theirs) => longBoard(short, long, theirs, options)),
  );
  await inRepo(200, (scratch) => contention(scratch, options));
  await inRepo(200, (scratch) => conversation(scratch, options));
}
