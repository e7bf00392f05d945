// What the guard's watch costs the machine: five agents' servers in one large checkout, on Linux.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { mustCall, sourceFiles } from './measure.mjs';

const AGENTS = 5;
const SETTLE_MS = 3000;

export default async function watch({ report }) {
  if (process.platform !== 'linux') return;
  for (const size of [200, 50_000]) {
    const scratch = new Scratch(sourceFiles(size));
    const connecting = Array.from({ length: AGENTS }, () => connectMcp(scratch));
    const servers = await Promise.all(connecting);
    try {
      for (const [at, server] of servers.entries())
        await runCommand(scratch, server, `agent-${at}`);
      await sleep(SETTLE_MS);
      const total = (measure) => servers.reduce((sum, { pid }) => sum + measure(pid), 0);
      const memory = (total(residentKilobytes) / 1024).toFixed(0);
      report({
        work: `${AGENTS} servers, ${size} files`,
        measured: `${total(watchesOf)} watches, ${memory} MB`,
      });
    } finally {
      await Promise.all(servers.map((server) => server.close()));
      scratch.remove();
    }
  }
}

async function runCommand(scratch, server, session_id) {
  const call = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: session_id };
  for (const hook_event_name of ['PreToolUse', 'PostToolUse']) {
    await mustCall(server, 'hook', {
      host: 'claude',
      hook_event_name,
      session_id,
      cwd: scratch.root,
      ...call,
    });
  }
}

function watchesOf(pid) {
  const folder = `/proc/${pid}/fdinfo`;
  const lines = readdirSync(folder).flatMap((name) =>
    readFileSync(`${folder}/${name}`, 'utf8').split('\n'),
  );
  return lines.filter((line) => line.startsWith('inotify ')).length;
}

function residentKilobytes(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
}
