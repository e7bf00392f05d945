import type { Repo } from '../repo/find';
import { gitFields } from './run';
import type { Setting } from './setting';

/** Every setting in force, weakest first. simple-git's list loses that order. */
export async function readSettings(repo: Repo, env?: Record<string, string>): Promise<Setting[]> {
  const entries = await gitFields(repo, ['config', '--list', '-z'], { env });
  return entries.map((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}
