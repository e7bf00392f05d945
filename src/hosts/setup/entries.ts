import { homedir } from 'node:os';
import { join } from 'node:path';
import type { JsonObject } from '../../core/base/json';
import type { HostEvent } from '../../core/guard/events';
import type { HookAdapter } from '../hook/adapter';
import { HOOK_TOOL, type HostName } from '../signs';
import type { Obstacle, Placement, SettingsEntry } from './wiring';

// The pieces that hosts' wiring is made of. They name the launcher by way of the home folder, so
// that no file holds a path of this machine, and any of them can be committed.

export const HOOK_SECONDS = 30;

const POSIX_LAUNCHER = '~/.local/share/pair/bin/pair';
/**
 * Hosts and PowerShell quote an argument only if it has a space, and cmd puts in the home folder
 * after that. Replacing each space by a space changes nothing, and gets the quotes.
 */
const WINDOWS_LAUNCHER = String.raw`%USERPROFILE: = %\AppData\Local\pair\bin\pair.cmd`;
const NAMES_LAUNCHER = /pair[\\/]+bin[\\/]+pair\b/;

export function inHome(...parts: string[]): string {
  return join(homedir(), ...parts);
}

/** Git Bash would take `/d` and `/c` for drives, so this is for a host that uses no shell. */
function windowsStart(words: string) {
  return { command: 'cmd', args: ['/d', '/c', 'call', WINDOWS_LAUNCHER, ...words.split(' ')] };
}

/** For Claude Code. The exit code and the error output reach the host as they are. */
export function verbatimStart(words: string) {
  if (process.platform === 'win32') return windowsStart(words);
  return { command: `test ! -x ${POSIX_LAUNCHER} || exec ${POSIX_LAUNCHER} ${words}` };
}

/** A hook for each shell. Gemini CLI and Copilot deny a call whose hook is missing or crashes. */
export function hookCommands(host: HostName, { isInHome }: Pick<Placement, 'isInHome'>) {
  const words = isInHome ? `hook ${host} --if-listed` : `hook ${host}`;
  const posix = `${POSIX_LAUNCHER} ${words} 2>/dev/null || true`;
  const cmdOrPowerShell = `cmd /d /c call "${WINDOWS_LAUNCHER}" ${words}`;
  return {
    posix,
    powershell: `${cmdOrPowerShell} 2>$null; exit 0`,
    /** For this system. It can fail on Windows, where its two shells share no way to prevent that. */
    here: process.platform === 'win32' ? cmdOrPowerShell : posix,
  };
}

/** A hook that the running MCP server answers. The host fills in the named fields of the event. */
export function inProcessHook(server: string, fields: string[], constants: JsonObject) {
  const filled = ['hook_event_name', 'session_id', 'cwd', ...fields].map((field) => [
    field,
    `\${${field}}`,
  ]);
  const input = { ...constants, ...Object.fromEntries(filled) };
  return { type: 'mcp_tool', server, tool: HOOK_TOOL, input, timeout: HOOK_SECONDS };
}

export function serverEntry(table: string, extra: JsonObject = {}): SettingsEntry {
  const start =
    process.platform === 'win32'
      ? windowsStart('mcp')
      : { command: 'sh', args: ['-c', `exec ${POSIX_LAUNCHER} mcp`] };
  return { at: [table, 'pair'], value: { ...start, ...extra }, isOurs: callsPair };
}

export interface HookSlot {
  name: string;
  type: HostEvent['type'];
  /** The tools that can change a file. Reads then start no hook. */
  matcher?: string;
}

/** One item for each event that the adapter understands. */
export function hookEntries(
  adapter: HookAdapter,
  itemFor: (slot: HookSlot) => unknown,
): SettingsEntry[] {
  return Object.entries(adapter.events).map(([name, { type }]) => {
    // The pattern for other servers' tools takes in Pair's own.
    const matcher = type.endsWith('-tool')
      ? [...Object.keys(adapter.tools), adapter.otherTools].join('|')
      : undefined;
    return { at: ['hooks', name], items: [itemFor({ name, type, matcher })], isOurs: callsPair };
  });
}

export function hooksAreOff(key: string, path: string): Obstacle {
  return { message: 'All hooks are off.', fix: `Remove ${key} from ${path}.` };
}

function callsPair(value: unknown): boolean {
  const text = JSON.stringify(value);
  return NAMES_LAUNCHER.test(text) || text.includes(`"${HOOK_TOOL}"`);
}
