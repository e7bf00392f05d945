import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../errors';
import { LIMITS } from '../limits';
import type { Repo } from '../repo/find';
import { isInternal, toRepoPath } from '../repo/paths';
import { writeUserFile } from '../repo/write';
import { withRulesBlock } from './block';

const RULES_FILE = 'AGENTS.md';

export interface RulesChange {
  file: string;
  outcome: 'created' | 'updated' | 'unchanged';
}

export function installRules(repo: Repo): RulesChange {
  const names = readdirSync(repo.root);
  const otherCase = names.find((name) => name.toLowerCase() === RULES_FILE.toLowerCase());
  const file = names.includes(RULES_FILE) ? RULES_FILE : (otherCase ?? RULES_FILE);

  // AGENTS.md is often a link to CLAUDE.md. The link stays, and its target is edited.
  const target = toRepoPath(repo, repo.root, file);
  if (isInternal(target))
    throw new PairError('bad-path', `${file} leads into git's or Pair's files.`);
  const path = join(repo.root, target);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && stats.size > LIMITS.rulesFileBytes) {
    throw new PairError('limit', `${file} is larger than ${LIMITS.rulesFileBytes} bytes.`);
  }

  const before = stats ? readFileSync(path) : Buffer.alloc(0);
  const after = withRulesBlock(before, file);
  if (after.equals(before)) return { file, outcome: 'unchanged' };
  writeUserFile(path, after);
  return { file, outcome: stats ? 'updated' : 'created' };
}
