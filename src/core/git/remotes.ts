import type { Repo } from '../repo/find';
import { gitText } from './run';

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
