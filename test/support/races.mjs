import { rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from './mcp.mjs';

export function connectServers(scratch, count) {
  const agents = Array.from({ length: count }, (_, index) => `agent-${index}`);
  return Promise.all(agents.map((agent) => connectMcp(scratch, { agent })));
}

/** The lock as a process leaves it that is killed while it holds it. */
async function lockOfKilledHolder(scratch) {
  const victim = await connectMcp(scratch, { agent: 'victim' });
  const lock = scratch.path('.pair/claims.lock');
  const churn = async () => {
    for (;;) await victim.call('release');
  };
  const churning = Promise.allSettled(Array.from({ length: 8 }, churn));
  for (;;) {
    await sleep(1);
    process.kill(victim.pid, 'SIGSTOP');
    await sleep(2);
    const content = await readFile(lock, 'utf8').catch(() => '');
    process.kill(victim.pid, content === '' ? 'SIGCONT' : 'SIGKILL');
    if (content === '') continue;
    await churning;
    return content;
  }
}

/**
 * Lets all servers race for one path, `rounds` times. A third of the races are a first use, and a
 * third start behind a dead holder's lock. Returns how many had other than exactly one winner.
 */
export async function raceForOnePath(scratch, servers, rounds) {
  const deadLock = await lockOfKilledHolder(scratch);
  const faults = { doubleGrants: 0, failedCalls: 0 };
  for (let round = 0; round < rounds; round++) {
    if (round % 3 === 0) rmSync(scratch.path('.pair'), { recursive: true, force: true });
    if (round % 3 === 1) {
      const lock = { ...JSON.parse(deadLock), token: `dead${round}` };
      writeFileSync(scratch.path('.pair/claims.lock'), JSON.stringify(lock));
    }
    const paths = [`contested-${round}`];
    const replies = await Promise.all(servers.map((server) => server.call('claim', { paths })));
    const winners = replies.filter(({ isError }) => !isError).length;
    const refused = replies.filter(({ text }) => text.startsWith('Nothing was claimed.')).length;
    if (winners > 1) faults.doubleGrants++;
    if (winners === 0 || winners + refused < servers.length) faults.failedCalls++;
  }
  return faults;
}
