import type { Repo } from '../repo/find';
import { gitText } from './run';

export type Setting = [key: string, value: string];

/** Each remote's URLs after rewriting, without passwords: where it fetches, then where it pushes. */
export async function readRemotes(repo: Repo): Promise<Map<string, string>> {
  // simple-git keeps only one push URL of a remote, and a push goes to all of them.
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

/** Every setting in force, weakest first. simple-git's list loses that order. */
export async function readSettings(repo: Repo, env?: Record<string, string>): Promise<Setting[]> {
  const listing = await gitText(repo, ['config', '--list', '-z'], { env });
  return listing
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [key = '', ...lines] = entry.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    });
}

export function settingNamed(settings: Setting[], name: string): string | undefined {
  return settings.findLast(([key]) => key === name)?.[1];
}
