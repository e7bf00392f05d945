import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.mjs';
import { Team } from '../support/team.mjs';
import { median, ms, mustRun, NODE_FLOOR, timeInTurns, times } from './measure.mjs';

const MESSAGES = 12;
const IDLE_POLLS = 5;
const EVENTS_PER_COMMIT = 10;

export default async function bench({ report }) {
  for (const transport of ['path', 'http']) {
    await withTeam(transport, (team) => conversation(team, transport, report));
  }
  await withTeam('path', (short) => withTeam('path', (long) => historyCost(short, long, report)));
  await withTeam('http', (team) => loadOfTwenty(team, report));
}

async function withTeam(transport, use) {
  const team = await Team.on(transport);
  try {
    await use(team);
  } finally {
    team.remove();
  }
}

async function twoClones(team) {
  const clones = await team.joined(['one', 'two']);
  for (const clone of clones) clone.env.NODE_OPTIONS = '';
  return clones;
}

async function conversation(team, transport, report) {
  const [one, two] = await twoClones(team);
  // This times the transfer, and so leaves out the wait for a turn to push.
  for (const clone of [one, two]) clone.git('config', 'pair.pushesPerMinute', '6000');
  const trace = join(one.base, 'trace.jsonl');
  const agents = await Promise.all([
    connectMcp(one, { agent: 'claude', env: { GIT_TRACE2_EVENT: trace } }),
    connectMcp(two, { agent: 'claude' }),
  ]);
  const delays = [];
  for (let turn = 0; turn <= MESSAGES; turn++) {
    const [speaker, listener] = turn % 2 === 0 ? agents : agents.toReversed();
    const waiting = listener.call('wait', { timeout: 30 });
    // Each message meets another moment of the listener's polling.
    await sleep((turn * 370) % 1000);
    const start = performance.now();
    await speaker.call('say', { text: `turn ${turn}.`, to: `claude@${turn % 2 ? 'one' : 'two'}` });
    if (!(await waiting).text.includes(`turn ${turn}.`)) throw new Error('A message was lost.');
    // The first one starts the conversation.
    if (turn > 0) delays.push(performance.now() - start);
  }
  const slowest = Math.max(...delays);
  report({
    work: `A message reaches the other clone's wait, over ${transport}`,
    measured: `${ms(median(delays))}, at most ${ms(slowest)}`,
    target: '≤ 3 s',
    met: slowest <= 3000,
  });

  await sleep(2000);
  writeFileSync(trace, '');
  while (gitCalls(trace).filter((name) => name === 'fetch').length < IDLE_POLLS) await sleep(100);
  const calls = gitCalls(trace).length / IDLE_POLLS;
  report({
    work: `Git calls in an idle poll, over ${transport}`,
    measured: calls,
    target: '1',
    met: calls === 1,
  });
  await Promise.all(agents.map((agent) => agent.close()));
}

/** The commands that Pair started, without the helpers that git starts for them. */
function gitCalls(trace) {
  const events = readFileSync(trace, 'utf8').split('\n').slice(0, -1).map(JSON.parse);
  return events
    .filter(({ event, sid }) => event === 'cmd_name' && !sid.includes('/'))
    .map(({ name }) => name);
}

/** Half of the events are the first clone's own. The rest come from a third, a few to a commit. */
async function withHistory(team, count) {
  const [one, two] = await twoClones(team);
  const ts = new Date().toISOString();
  const event = (origin, seq) => ({
    ts,
    agent: 'claude',
    kind: 'note',
    text: `past ${seq}`,
    origin,
    seq,
    clock: seq,
  });
  const own = Array.from({ length: count / 2 }, (_, index) =>
    JSON.stringify(event('own', index + 1)),
  );
  appendFileSync(one.path('.pair/board.jsonl'), `${own.join('\n')}\n`);

  const commits = Array.from({ length: count / 2 / EVENTS_PER_COMMIT }, (_, commit) => {
    const events = Array.from({ length: EVENTS_PER_COMMIT }, (_, index) =>
      event('third', commit * EVENTS_PER_COMMIT + index + 1),
    );
    const batch = JSON.stringify({ format: 1, time: Date.now(), events });
    return `commit refs/pair/three\ncommitter x <x@example.com> ${1.7e9 + commit} +0000\ndata 0\nM 100644 inline batch.json\ndata ${batch.length}\n${batch}\n`;
  });
  team.git(['fast-import', '--quiet'], commits.join(''));
  await one.sync();
  const start = performance.now();
  const { received } = await two.sync();
  if (received !== count) throw new Error(`${received} of ${count} events arrived.`);
  return { one, two, catchUp: performance.now() - start };
}

async function historyCost(shortTeam, longTeam, report) {
  const short = await withHistory(shortTeam, 100);
  const long = await withHistory(longTeam, 100_000);
  const exchangeIn = ({ one, two }) => ({
    before: () => one.as('claude', 'say', 'news'),
    async run() {
      await one.sync();
      if ((await two.sync()).received !== 1) throw new Error('A message was lost.');
    },
  });
  const tasks = {
    short: exchangeIn(short),
    long: exchangeIn(long),
    idle: () => long.two.sync(),
    node: () => mustRun(long.two, NODE_FLOOR),
    fetch: () => mustRun(long.two, ['git', 'ls-remote', 'origin']),
  };
  const took = await timeInTurns(tasks, { rounds: 15 });
  report({
    work: 'A message out and in by `pair sync`, after 100,000 events',
    measured: `${ms(took.long)} (${times(took.long, took.short)})`,
    floor: `${ms(took.short)} after 100`,
    target: 'the same, within 20%',
    met: took.long <= 1.2 * took.short,
  });
  report({
    work: '`pair sync` with no news',
    measured: ms(took.idle),
    floor: `${ms(took.node + took.fetch)} for node and git ls-remote`,
  });
  report({ work: 'Catching up on 100,000 events', measured: ms(long.catchUp) });
}

async function loadOfTwenty(team, report) {
  const [one] = await team.joined(['one']);
  const batch = JSON.stringify({ format: 1, time: Date.now() });
  for (let number = 2; number <= 20; number++) team.write(`one-${number}`, { 'batch.json': batch });
  await one.sync();
  Object.assign(team.host, { requests: 0, bytes: 0 });
  await one.sync();
  const { requests, bytes } = team.host;
  report({
    work: 'An idle poll in a team of 20',
    measured: `${requests} requests, ${bytes} bytes`,
  });
}
