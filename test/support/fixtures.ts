import { onTestFinished, vi } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { connectMcp } from './mcp.mjs';
import { connectServers } from './races.mjs';
import { Scratch } from './scratch.mjs';

export const SOME_FILES = { 'src/a.ts': 'a\n', 'src/b.ts': 'b\n', 'README.md': 'readme\n' };

/** A scratch repository that is removed when the test ends. `null` gives one with no commit. */
export function scratchRepo(files = SOME_FILES) {
  const scratch = new Scratch(files);
  onTestFinished(() => scratch.remove());
  return scratch;
}

/** Makes its home folder this process's, until the test ends. */
export function useHomeOf(scratch) {
  vi.stubEnv('HOME', scratch.home);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** An MCP connection that is closed when the test ends. */
export async function mcpAgent(scratch, options) {
  const connection = await connectMcp(scratch, options);
  onTestFinished(() => connection.close());
  return connection;
}

/** Connections named `agent-0` and on, which are closed when the test ends. */
export async function mcpAgents(scratch, count) {
  const servers = await connectServers(scratch, count);
  onTestFinished(() => Promise.all(servers.map((server) => server.close())));
  return servers;
}

/** A scope for calling core directly, with a clock that the test moves. */
export function scopeOf(scratch) {
  const scope = {
    repo: findRepo(scratch.root),
    time: Date.now(),
    warnings: [],
    now: () => scope.time,
    warn: (message) => scope.warnings.push(message),
  };
  return scope;
}
