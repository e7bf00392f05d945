import { devNull } from 'node:os';
import { dirname } from 'node:path';
import type { Repo } from '../base/repo';
import { isTrusted, mayNameFilters } from './trust';

type Variables = Record<string, string>;

const OWN_SCOPES = ['local', 'worktree'];
/** The user's own filter for Git LFS would run what these name. */
const LFS_COMMANDS = /^lfs\.(extension|customtransfer)\./;
const UNTRUSTED: Setting[] = [
  ['safe.bareRepository', 'explicit'],
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
];

/** The variables that keep git from running what an untrusted repository names. */
export async function confinement(
  repo: Repo,
  env: NodeJS.ProcessEnv,
  listSettings: (variables: Variables) => Promise<string>,
): Promise<Variables> {
  if (isTrusted(repo)) return {};
  const fenced = {
    // The fetch of a missing object would run a transport, which may be any command.
    GIT_ALLOW_PROTOCOL: '-',
    GIT_CEILING_DIRECTORIES: dirname(repo.root),
    GIT_WORK_TREE: repo.root,
  };
  const listing = mayNameFilters(repo) ? await listSettings(fenced) : '';
  return { ...fenced, ...asVariables(env, [...UNTRUSTED, ...withoutOwnFilters(listing)]) };
}

/**
 * Settings that override each filter which the repository defines, with the user's own value or
 * with none.
 */
function withoutOwnFilters(listing: string): Setting[] {
  const users = new Map<string, string>();
  const drivers = new Set<string>();
  let hasLfsCommands = false;
  for (const [, scope = '', key = '', value = ''] of listing.matchAll(
    /(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g,
  )) {
    if (!OWN_SCOPES.includes(scope)) users.set(key, value);
    else if (key.startsWith('filter.')) drivers.add(key.slice(0, key.lastIndexOf('.')));
    else hasLfsCommands ||= LFS_COMMANDS.test(key);
  }
  if (hasLfsCommands) {
    drivers.add('filter.lfs');
    users.clear();
  }
  return [...drivers].flatMap((driver) =>
    ['clean', 'smudge', 'process', 'required'].map((part): Setting => {
      const key = `${driver}.${part}`;
      return [key, users.get(key) ?? (part === 'required' ? 'false' : '')];
    }),
  );
}

export type Setting = [key: string, value: string];

/** The variables that add these settings to those in `env`. Unlike `-c`, they take any key. */
export function asVariables(env: NodeJS.ProcessEnv, settings: Setting[]): Record<string, string> {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}
