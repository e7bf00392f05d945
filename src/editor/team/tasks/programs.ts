import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute } from 'node:path';
import { ConfigurationTarget, l10n, workspace } from 'vscode';
import { PairError } from '../../../core/base/errors';
import { asString, isObject, isString } from '../../../core/base/json';
import { firstFreeName, nameFromClient } from '../../../core/state/participants/identify';
import { installedTerminalHosts } from '../../../hosts/conversations';
import { findOnPath } from '../../../hosts/launcher';

const PROMPT_MARK = '{prompt}';

/** Something that holds a conversation in a terminal. */
export interface Program {
  /** Names it across reloads. */
  key: string;
  /** What its agents are named after. */
  name: string;
  title: string;
  command: string;
  host?: string;
  prompt?: string;
  startArgs(prompt: string): string[];
  resumeArgs?(sessionId: string): string[];
}

export function availablePrograms(): Program[] {
  const hosts = installedTerminalHosts().map(({ program, ...host }) => {
    return { ...host, key: `host:${host.name}`, host: host.name, command: program };
  });
  return [...hosts, ...programSettings().flatMap((entry) => toProgram(entry) ?? [])];
}

/** Only the user's own settings count. A repository's would let a clone choose what is run. */
function programSettings(): unknown[] {
  const value = workspace.getConfiguration('pair.tasks').inspect('programs')?.globalValue;
  return Array.isArray(value) ? value : [];
}

function toProgram(entry: unknown): Program | undefined {
  if (!isObject(entry) || !isString(entry.name) || !isString(entry.command)) return undefined;
  const given = Array.isArray(entry.args) ? entry.args.map(String) : [];
  const args = given.some((arg) => arg.includes(PROMPT_MARK)) ? given : [...given, PROMPT_MARK];
  return {
    key: `program:${entry.name}`,
    name: nameFromClient(entry.name),
    title: entry.name,
    command: entry.command,
    prompt: asString(entry.prompt),
    startArgs: (prompt) => args.map((arg) => arg.split(PROMPT_MARK).join(prompt)),
  };
}

/** Never relative to the repository, whose files anyone may have written. */
export function executableOf(command: string): string {
  const expanded = command.replace(/^~(?=[\\/])/, () => homedir());
  const isBare = basename(expanded) === expanded;
  const path = isBare ? findOnPath(expanded, process.env.PATH) : expanded;
  if (path && isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw new PairError(
    'not-found',
    l10n.t(
      'There is no program “{0}”. Give an absolute path or a name on the PATH. Arguments go in the setting pair.tasks.programs.',
      command,
    ),
  );
}

export async function addProgram(command: string): Promise<void> {
  const name = nameFromClient(basename(executableOf(command)).replace(/\.\w+$/, ''));
  const others = programSettings().filter((each) => !isObject(each) || each.command !== command);
  const isTaken = (free: string) => others.some((each) => isObject(each) && each.name === free);
  const programs = [...others, { name: firstFreeName(name, isTaken), command }];
  await workspace
    .getConfiguration('pair.tasks')
    .update('programs', programs, ConfigurationTarget.Global);
}
