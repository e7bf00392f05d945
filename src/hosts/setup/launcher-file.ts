import { chmodSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { version } from '../../../package.json';
import { isString, parseObject } from '../../core/base/json';
import { shellWord } from '../../core/base/safe-text';
import { readText } from '../../core/store/files';
import { launcherFailureFile, userDataFolder } from '../../core/store/folders';
import { writeUserFile } from '../../core/store/user-files';
import { cmdWord, findOnPath, type Installation, launcherPath, ownInstallation } from '../launcher';

interface Target extends Installation {
  version: string;
  /**
   * The Node.js that setup found. An editor's own runtime is there only while an AppImage is
   * mounted, or only inside a Flatpak, and a host's PATH may lack a version manager's folder.
   */
  spare?: string;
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
spare=${shellWord(target.spare ?? '')}
script=${shellWord(target.script)}
if [ -f "$script" ]; then
  [ -x "$runtime" ] && ${asNode}exec "$runtime" "$script" "$@"
  [ -x "$spare" ] && exec "$spare" "$script" "$@"
  command -v node >/dev/null && exec node "$script" "$@"
  cause="Pair's runtime $runtime is gone. Install Node.js 20 or later, or open the editor."
else
  cause="Pair is not installed any more: $script is gone. To mend that, open the editor or install Pair and run its setup."
fi

# No agent may be disturbed. A Pair that still runs somewhere shows the failure.
case $1 in hook | mcp) { echo >${shellWord(launcherFailureFile())}; } 2>/dev/null ;; esac
case $1 in
hook) cat >/dev/null ;;
mcp)
  ${EMPTY_SERVER} ;;
*) echo "$cause" >&2; exit 1 ;;
esac
`;
}

/**
 * cmd reads a script in the console's code page. Changing that outlasts the script, so it is the
 * last resort, and chcp must not get the input that is meant for Pair.
 */
function windowsScript(target: Target): string {
  const [runtime, script] = [cmdWord(target.runtime), cmdWord(target.script)];
  const spare = cmdWord(target.spare ?? target.runtime);
  const isAscii = /^[ -~]*$/.test(runtime + script + spare);
  return [
    '@echo off',
    ...(isAscii ? [] : [String.raw`"%SystemRoot%\System32\chcp.com" 65001 <nul >nul`]),
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `if not exist ${script} goto uninstalled`,
    `if not exist ${runtime} goto spare`,
    `${runtime} ${script} %*`,
    'exit /b %ERRORLEVEL%',
    ':spare',
    `if not exist ${spare} goto uninstalled`,
    `${spare} ${script} %*`,
    'exit /b %ERRORLEVEL%',
    ':uninstalled',
    `if "%~1"=="hook" echo.>${cmdWord(launcherFailureFile())}`,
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
  const { runtime, script, version, spare } = parseObject(noted ?? '') ?? {};
  const isWhole = isString(runtime) && isString(script) && isString(version);
  return isWhole
    ? { runtime, script, version, spare: isString(spare) ? spare : undefined }
    : undefined;
}

export function isRunnable({ runtime, spare = runtime, script }: Target): boolean {
  return existsSync(script) && (existsSync(runtime) || existsSync(spare));
}

/** Whether its runtime lasts only while the editor runs, or only inside it, with none to spare. */
export function needsEditor({ runtime, spare }: Pick<Target, 'runtime' | 'spare'>): boolean {
  return /\/\.mount_|^\/app\//.test(runtime) && !existsSync(spare ?? '');
}

const keptScript = () => join(userDataFolder(), 'copy', 'pair.js');

/** An editor's temporary profile goes when it is closed, so an extension there is copied. */
function lastingScript(): string {
  const { script } = ownInstallation();
  const isInTemporaryProfile =
    script.startsWith(tmpdir()) && script.includes(`${sep}extensions${sep}`);
  return isInTemporaryProfile ? keptScript() : script;
}

/** The launcher that starts this copy of Pair. */
export function launcherText(): string {
  const { runtime } = ownInstallation();
  const isEditors = process.versions.electron !== undefined || needsEditor({ runtime });
  const spare = isEditors ? findOnPath('node', process.env.PATH) : undefined;
  const target = { runtime, script: lastingScript(), version, spare };
  return process.platform === 'win32' ? windowsScript(target) : posixScript(target);
}

export function writeLauncher(): void {
  const { script } = ownInstallation();
  if (lastingScript() !== script) {
    const filter = (path: string) => path !== join(dirname(script), 'cache');
    cpSync(dirname(script), dirname(keptScript()), { recursive: true, filter });
  }
  const path = launcherPath();
  mkdirSync(dirname(path), { recursive: true });
  if (readText(path) !== launcherText()) writeUserFile(path, launcherText());
  chmodSync(path, 0o755);
}

/**
 * Points an existing launcher at this copy if it is dead, or starts an older one or a kept copy.
 * The extension calls this, since each upgrade moves it. Says whether it did.
 */
export async function repointLauncher({ onlyIfDead = false } = {}): Promise<boolean> {
  if (!existsSync(launcherPath())) return false;
  const target = readLauncherTarget();
  if (target && isRunnable(target)) {
    const order = target.version.localeCompare(version, 'en', { numeric: true });
    const isOutdated = order < 0 || (order === 0 && target.script === keptScript());
    if (onlyIfDead || !isOutdated) return false;
  }
  writeLauncher();
  return true;
}
