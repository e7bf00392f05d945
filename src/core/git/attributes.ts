import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parentsOf } from '../base/overlap';
import type { Repo } from '../base/repo';
import { isOn, readSettings, settingNamed } from './config';
import { commonGitFolder, gitFolder } from './folders';
import { gitFields, runGit } from './run';

/** The parts of git's configuration that decide what a working file is to git. */
export interface FileSettings {
  /** Of the configuration files, when these were read. */
  stamp: string;
  autocrlf: boolean;
  fileMode: boolean;
  symlinks: boolean;
  hasAttributesFile: boolean;
}

export type Attributes = Partial<Record<(typeof ATTRIBUTES)[number], string>>;

const ATTRIBUTES = [
  'text',
  'eol',
  'filter',
  'ident',
  'working-tree-encoding',
  'linguist-generated',
] as const;
/** An included or system file can change unseen, so settings are also read again this often. */
const SETTINGS_LIFE_MS = 10 * 60_000;

export function userFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
}

/** `known` itself, unless the configuration may have changed since. */
export async function readFileSettings(repo: Repo, known?: FileSettings): Promise<FileSettings> {
  const files = [
    join(commonGitFolder(repo), 'config'),
    join(homedir(), '.gitconfig'),
    join(userFolder(), 'config'),
  ];
  const times = files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs);
  const stamp = [...times, Math.floor(Date.now() / SETTINGS_LIFE_MS)].join();
  if (known?.stamp === stamp) return known;

  const settings = await readSettings(repo);
  return {
    stamp,
    autocrlf: isOn(settings, 'core.autocrlf'),
    fileMode: isOn(settings, 'core.filemode', true),
    symlinks: isOn(settings, 'core.symlinks', true),
    hasAttributesFile: settingNamed(settings, 'core.attributesfile') !== undefined,
  };
}

/** The attributes that are given for each path. Git runs only if a file could give any. */
export async function readAttributes(
  repo: Repo,
  paths: readonly string[],
  settings: FileSettings,
): Promise<Map<string, Attributes>> {
  const found = new Map<string, Attributes>();
  const sources = [
    ...[...new Set(['', ...paths.flatMap(parentsOf)])].map((folder) =>
      join(repo.root, folder, '.gitattributes'),
    ),
    join(commonGitFolder(repo), 'info', 'attributes'),
    join(userFolder(), 'attributes'),
  ];
  if (!settings.hasAttributesFile && !sources.some(existsSync)) return found;

  const fields = await gitFields(repo, ['check-attr', '-z', '--stdin', ...ATTRIBUTES], {
    input: paths.join('\0'),
    // Loading a large index would cost more than all the rest.
    env: { GIT_INDEX_FILE: join(gitFolder(repo), 'pair', 'no-index') },
  });

  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [path = '', name = '', value] = fields.slice(at, at + 3);
    if (value !== 'unspecified') found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}

/** A blob as a checkout would write it at this path. Undefined when larger than `maxBytes`. */
export async function checkedOut(repo: Repo, path: string, oid: string, maxBytes?: number) {
  const args = ['cat-file', '--filters', `--path=${path}`, oid];
  const { stdout, isCut } = await runGit(repo, args, { maxBytes });
  return isCut ? undefined : stdout;
}
