import { mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MINUTE } from '../core/base/format';
import { isObject, isString, type JsonObject } from '../core/base/json';
import { readText } from '../core/store/files';
import { userDataFolder } from '../core/store/folders';
import { writeUserFile } from '../core/store/user-files';

// Some hosts tell only their hooks which session is calling. The hook that comes just before a
// call to Pair therefore leaves the id, and the command or the MCP server picks it up. Where
// several sessions call at once, expected-calls.ts corrects that guess.

/** Long enough for the person to answer the host's permission prompt in between. */
const FRESH_MS = 10 * MINUTE;

const fileOf = (host: string) => join(userDataFolder(), 'sessions', host);

export function leaveSessionId(host: string, payload: JsonObject): void {
  const { hook_event_name: event, session_id: id, tool_name: tool, tool_input: input } = payload;
  if (!isString(id) || !/^(pre|before)Tool/i.test(String(event))) return;
  const command = isObject(input) && isString(input.command) ? input.command : '';
  if (!/pair_/.test(String(tool)) && !/\bpair\b/.test(command)) return;
  mkdirSync(dirname(fileOf(host)), { recursive: true });
  writeUserFile(fileOf(host), id);
}

export function leftSessionId(host: string): string | undefined {
  const left = statSync(fileOf(host), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - left < FRESH_MS ? readText(fileOf(host)) : undefined;
}
