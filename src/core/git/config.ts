import type { Repo } from '../base/repo';
import type { Setting } from './confine';
import { gitFields, gitText } from './run';

/** Every setting in force, weakest first.  */
export async function readSettings(repo: Repo, env?: Record<string, string>): Promise<Setting[]> {
  const entries = await gitFields(repo, ['config', '--list', '-z'], { env });
  return entries.map((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}

export function settingNamed(settings: Setting[], name: string): string | undefined {
  return settings.findLast(([key]) => key === name)?.[1];
}

/** A boolean setting, as git reads one. */
export function isOn(settings: Setting[], name: string, fallback = false): boolean {
  const value = settingNamed(settings, name);
  return value === undefined ? fallback : !/^(false|no|off|0|)$/i.test(value);
}

/** Each remote's URLs after rewriting, without passwords: where it fetches, then where it pushes. */
export async function readRemotes(repo: Repo): Promise<Map<string, string>> {
  const listing = await gitText(repo, ['remote', '--verbose']);
  const urls = new Map<string, Set<string>>();
  for (const [, name = '', url = ''] of listing.matchAll(/^(\S+)\t(.+) \((?:fetch|push)\)/gm)) {
    urls.set(name, (urls.get(name) ?? new Set<string>()).add(withoutLogins(url)));
  }
  return new Map([...urls].map(([name, each]) => [name, [...each].join(' and ')]));
}

/** A token often stands in the place of the user's name, so both go. */
export function withoutLogins(text: string): string {
  return text.replace(/(:\/\/)[^\s/]*@/g, '$1');
}

/** The remote that HEAD's branch follows, and its name there. */
export function upstreamOf(settings: Setting[], trunk: string) {
  const [remote, ref] = ['remote', 'merge'].map((key) =>
    settingNamed(settings, `branch.${trunk}.${key}`),
  );
  return remote && ref ? { remote, name: ref.replace(/^refs\/heads\//, '') } : undefined;
}

export function remoteNames(settings: Setting[]): string[] {
  return [...new Set(settings.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []))];
}

/** Where a branch is pushed: as git decides it, and failing that, where its trunk is. */
export function remoteOf(settings: Setting[], { name, trunk }: { name: string; trunk: string }) {
  const keys = [
    `branch.${name}.pushremote`,
    'remote.pushdefault',
    `branch.${name}.remote`,
    `branch.${trunk}.remote`,
  ];
  const remotes = remoteNames(settings);
  const chosen = [...keys.map((key) => settingNamed(settings, key)), 'origin', remotes[0]];
  return chosen.find((remote) => remote !== undefined && remotes.includes(remote));
}
