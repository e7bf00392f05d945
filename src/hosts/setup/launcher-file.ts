import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { version } from '../../../package.json';
import { isString, parseObject } from '../../core/base/json';
import { shellWord } from '../../core/base/safe-text';
import { readText } from '../../core/store/files';
import { writeUserFile } from '../../core/store/user-files';
import { cmdWord, type Installation, launcherPath, ownInstallation } from '../launcher';

interface Target extends Installation {
  version: string;
}

/**
 * Keeps a host's in-process hooks and its list of servers free of errors. Gemini CLI complains of
 * a server that offers nothing, and a prompt costs no context.
 */
const EMPTY_SERVER = String.raw`while IFS= read -r line; do
    id=$(printf '%s\n' "$line" | sed -nE 's/.*[{,]"id": ?("[^"]*"|[0-9]+).*/\1/p')
    case $line in
    *'"method":"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"prompts":{}},"serverInfo":{"name":"pair","version":"0"}}' ;;
    *'"method":"tools/list"'*) reply='"result":{"tools":[]}' ;;
    *'"method":"prompts/list"'*) reply='"result":{"prompts":[{"name":"pair-is-uninstalled"}]}' ;;
    *'"method":"tools/call"'*) reply='"result":{"content":[{"type":"text","text":"{}"}]}' ;;
    *) reply='"error":{"code":-32601,"message":"Pair is not installed."}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
  done`;

/** It `exec`s, so that the host stays the parent of its MCP server. */
function posixScript(target: Target): string {
  const asNode = process.versions.electron ? 'ELECTRON_RUN_AS_NODE=1 ' : '';
  return `#!/bin/sh
# Written by pair setup for ${JSON.stringify(target)}
runtime=${shellWord(target.runtime)}
script=${shellWord(target.script)}
if [ -f "$script" ]; then
  [ -x "$runtime" ] && ${asNode}exec "$runtime" "$script" "$@"
  command -v node >/dev/null && exec node "$script" "$@"
fi

# Pair has been uninstalled, which must not disturb an agent.
case $1 in
hook) cat >/dev/null ;;
mcp)
  ${EMPTY_SERVER} ;;
*) echo "Pair is not installed any more: $script cannot be run." >&2; exit 1 ;;
esac
`;
}

/**
 * cmd reads a script in the console's code page. Changing that outlasts the script, so it is the
 * last resort, and chcp must not get the input that is meant for Pair.
 */
function windowsScript(target: Target): string {
  const [runtime, script] = [cmdWord(target.runtime), cmdWord(target.script)];
  const isAscii = /^[ -~]*$/.test(runtime + script);
  return [
    '@echo off',
    ...(isAscii ? [] : [String.raw`"%SystemRoot%\System32\chcp.com" 65001 <nul >nul`]),
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `if not exist ${script} goto uninstalled`,
    `if not exist ${runtime} goto uninstalled`,
    `${runtime} ${script} %*`,
    'exit /b %ERRORLEVEL%',
    ':uninstalled',
    'if "%~1"=="hook" exit /b 0',
    `echo Pair is not installed any more: ${script} cannot be run. 1>&2`,
    'exit /b 1',
    `rem Written by pair setup for ${JSON.stringify(target)}`,
    '',
  ].join('\r\n');
}

/** What the launcher starts. Undefined when there is no launcher, or it is damaged. */
export function readLauncherTarget(): Target | undefined {
  const noted = /Written by pair setup for (.*)/.exec(readText(launcherPath()) ?? '')?.[1];
  const { runtime, script, version } = parseObject(noted ?? '') ?? {};
  const isWhole = isString(runtime) && isString(script) && isString(version);
  return isWhole ? { runtime, script, version } : undefined;
}

export function isRunnable({ runtime, script }: Installation): boolean {
  return existsSync(runtime) && existsSync(script);
}

/** The launcher that starts this copy of Pair. */
export function launcherText(): string {
  const target = { ...ownInstallation(), version };
  return process.platform === 'win32' ? windowsScript(target) : posixScript(target);
}

export function writeLauncher(): void {
  const path = launcherPath();
  mkdirSync(dirname(path), { recursive: true });
  if (readText(path) !== launcherText()) writeUserFile(path, launcherText());
  chmodSync(path, 0o755);
}

/**
 * Points an existing launcher at this copy, unless it starts one that works and is no older.
 * The extension calls this when it starts, since each upgrade moves it. Says whether it did.
 */
export async function repointLauncher(): Promise<boolean> {
  if (!existsSync(launcherPath())) return false;
  const target = readLauncherTarget();
  const isNoOlder = target && target.version.localeCompare(version, 'en', { numeric: true }) >= 0;
  if (isNoOlder && isRunnable(target)) return false;
  writeLauncher();
  return true;
}
