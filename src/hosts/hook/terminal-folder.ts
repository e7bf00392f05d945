import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { isObject, isString } from '../../core/base/json';
import type { HostEvent, ToolCall } from '../../core/guard/events';
import { readJsonCache, writeJsonCache } from '../../core/store/cache';
import { userDataFolder } from '../../core/store/folders';

// Some hosts run a chat's commands in one terminal, and do not tell hooks where a `cd` has left it.

const MOST_REMEMBERED = 100;

const fileOf = () => join(userDataFolder(), 'terminals.json');

/** The event, in the folder that its terminal is in. The hook after a command follows it there. */
export async function inTerminalFolder(event: HostEvent): Promise<HostEvent> {
  if (!('call' in event) || event.call.type !== 'shell') return event;
  const stored = readJsonCache(fileOf())?.folders;
  const folders = isObject(stored) ? stored : {};
  const key = `${event.caller.session?.host} ${event.caller.session?.id}`;
  const left = folders[key];
  const cwd = isString(left) && existsSync(left) ? left : event.cwd;

  const end = event.type === 'after-tool' ? await folderAfter(event.call, cwd) : cwd;
  if (end !== cwd) {
    const others = Object.entries(folders).filter(([each]) => each !== key);
    // Where the command does not tell, the last known folder is the best guess.
    const known = end !== undefined && existsSync(end) ? end : cwd;
    const entries = [...others.slice(-MOST_REMEMBERED), [key, known]];
    mkdirSync(userDataFolder(), { recursive: true });
    writeJsonCache(fileOf(), { folders: Object.fromEntries(entries) });
  }
  // The person may also have closed the terminal, and a new one starts at the root.
  return left === undefined
    ? event
    : { ...event, cwd, call: { ...event.call, isFolderUnsure: true } };
}

async function folderAfter({ command, isPowerShell }: ToolCall & { type: 'shell' }, cwd: string) {
  const read = isPowerShell
    ? (await import('../../core/shell/powershell/read')).readPowerShell
    : (await import('../../core/shell/bash/read')).readCommand;
  const { endsIn } = read(command, { cwd, home: homedir() });
  return endsIn !== undefined && isAbsolute(endsIn) ? resolve(endsIn) : undefined;
}
