import { dirname } from 'node:path';
import { PairError } from '../core/base/errors';
import { quoted } from '../core/base/safe-text';
import { findOnPath } from './launcher';

/** A host that holds a conversation in a terminal. The arguments are for no shell. */
export interface TerminalHost {
  name: string;
  title: string;
  /** Absolute. */
  program: string;
  /** Starts a fresh conversation with a first prompt. */
  startArgs(prompt: string): string[];
  resumeArgs(sessionId: string): string[];
}

/** A prompt follows `--` or `=`, so that it cannot pass for a flag or a subcommand. */
const TERMINAL_HOSTS: Omit<TerminalHost, 'program'>[] = [
  {
    name: 'claude',
    title: 'Claude Code',
    startArgs: (prompt) => ['--', prompt],
    resumeArgs: (id) => [`--resume=${checkedId(id)}`],
  },
  // Under the shared daemon, every session would get the first terminal's PAIR_AGENT.
  {
    name: 'codex',
    title: 'Codex',
    startArgs: (prompt) => ['--no-daemon', '--', prompt],
    resumeArgs: (id) => ['resume', '--no-daemon', checkedId(id)],
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    startArgs: (prompt) => [`--prompt-interactive=${prompt}`],
    resumeArgs: (id) => [`--resume=${checkedId(id)}`],
  },
  {
    name: 'copilot',
    title: 'Copilot CLI',
    startArgs: (prompt) => [`--interactive=${prompt}`],
    resumeArgs: (id) => [`--resume=${checkedId(id)}`],
  },
  {
    name: 'opencode',
    title: 'OpenCode',
    startArgs: (prompt) => [`--prompt=${prompt}`],
    resumeArgs: (id) => [`--session=${checkedId(id)}`],
  },
];

export function installedTerminalHosts(searchPath = process.env.PATH): TerminalHost[] {
  return TERMINAL_HOSTS.flatMap((host) => {
    const program = findOnPath(host.name, searchPath);
    if (program === undefined) return [];
    // OpenCode 2 shares a service as Codex does, and version 1 rejects the flag that prevents that.
    const isSecond = host.name === 'opencode' && findOnPath('opencode2', dirname(program));
    const flags = isSecond ? ['--standalone'] : [];
    return {
      ...host,
      program,
      startArgs: (prompt) => [...flags, ...host.startArgs(prompt)],
      resumeArgs: (id) => [...flags, ...host.resumeArgs(id)],
    };
  });
}

/** Session ids are read from `.pair/`, which any agent can write. */
function checkedId(id: string): string {
  if (/^\w[\w-]{0,99}$/.test(id)) return id;
  throw new PairError('usage', `${quoted(id.slice(0, 60))} is not a session id.`);
}
