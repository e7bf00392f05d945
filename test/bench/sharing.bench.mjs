import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.mjs';
import { connectServers, raceForOnePath } from '../support/races.mjs';
import { PAIR_BIN, Scratch } from '../support/scratch.mjs';
import { fillBoard } from './inputs.mjs';
import { ms, mustRun, NODE_FLOOR, sourceFiles, timeInTurns, times } from './measure.mjs';

const PAIR = [process.execPath, PAIR_BIN];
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

async function mustCall(server, tool, input) {
  const { text, isError } = await server.call(tool, input);
  if (isError) throw new Error(text);
  return text;
}

async function commandLine(scratch, rivalRepo, { report, rival }) {
  const commands = [
    ['claim', 1.4, (round) => ['claim', `src/part1/file${100 + round}.ts`]],
    ['say', 1.4, (round) => ['say', `message ${round}`]],
    ['board', 1.4, () => ['board']],
    ['status, 200 files', 2, () => ['status']],
    ['diff, 200 files', undefined, () => ['diff']],
  ];
  for (const [name, target, argsFor] of commands) {
    const { floor, ours, theirs } = await timeInTurns({
      floor: () => mustRun(scratch, NODE_FLOOR),
      ours: (round) => mustRun(scratch, [...PAIR, ...argsFor(round)], { env }),
      ...(rival && {
        theirs: (round) => mustRun(rivalRepo, [...rival.split(' '), ...argsFor(round)], { env }),
      }),
    });
    report({
      work: `CLI ${name}`,
      measured: `${ms(ours)}, ${times(ours, floor)}${rival ? `; rival ${times(theirs, floor)}` : ''}`,
      floor: `node -e 0: ${ms(floor)}`,
      ...(target && { target: `≤ ${target} ×`, met: ours / floor <= target }),
    });
  }
}

async function mcpStatus(scratch, fileCount, { report }) {
  const server = await connectMcp(scratch, { agent: 'bench' });
  await mustCall(server, 'claim', { paths: ['src/part0'] });
  const { floor, ours } = await timeInTurns({
    floor: () => mustRun(scratch, ['git', 'status']),
    ours: () => mustCall(server, 'status'),
  });
  await server.close();
  const allowed = floor * (fileCount > 200 ? 1.1 : 1) + 4;
  report({
    work: `MCP status, ${fileCount} files`,
    measured: ms(ours),
    floor: `git status: ${ms(floor)}`,
    target: `≤ ${ms(allowed)}`,
    met: ours <= allowed,
  });
}

function peakMegabytes(scratch, args) {
  const probe = `${scratch.base}/peak.cjs`;
  writeFileSync(probe, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  const { stderr } = mustRun(scratch, [process.execPath, '-r', probe, PAIR_BIN, ...args], { env });
  return Number(stderr) / 1024;
}

async function longBoard(short, long, { report }) {
  fillBoard(short, 100);
  fillBoard(long, 1_000_000);
  for (const args of [['status'], ['board'], ['say', 'hello']]) {
    const { small, large } = await timeInTurns({
      small: () => mustRun(short, [...PAIR, ...args], { env }),
      large: () => mustRun(long, [...PAIR, ...args], { env }),
    });
    const megabytes = peakMegabytes(long, args);
    report({
      work: `CLI ${args[0]}, 1,000,000 events`,
      measured: `${ms(large)}, ${times(large, small)}, ${megabytes.toFixed(0)} MB`,
      floor: `100 events: ${ms(small)}`,
      target: '≤ 1.1 ×, < 80 MB',
      met: large / small <= 1.1 && megabytes < 80,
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

  const { doubleGrants, failedCalls } = await raceForOnePath(scratch, servers, 2000);
  report({
    work: '2,000 races of 8 servers, with first use and killed holders',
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
  await inRepo(200, (ours) => inRepo(200, (theirs) => commandLine(ours, theirs, options)));
  for (const count of [200, 50_000]) {
    await inRepo(count, (scratch) => mcpStatus(scratch, count, options));
  }
  await inRepo(200, (short) => inRepo(200, (long) => longBoard(short, long, options)));
  await inRepo(200, (scratch) => contention(scratch, options));
  await inRepo(200, (scratch) => conversation(scratch, options));
}
