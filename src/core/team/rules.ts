import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { isInternal, toRepoPath } from '../base/paths';
import type { Repo } from '../base/repo';
import { writeUserFile } from '../store/user-files';
import { protocolText } from './protocol';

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

const BEGIN = '<!-- pair:begin -->';
const END = '<!-- pair:end -->';

/**
 * The rules file with Pair's block added or brought up to date. It works on bytes, so that the
 * rest of the file stays as it is in any encoding that extends ASCII.
 */
export function withRulesBlock(file: Buffer, fileName: string): Buffer {
  if (file.includes(0)) {
    throw new PairError('refused', `${fileName} is UTF-16 or binary. Save it as UTF-8 first.`);
  }
  const text = file.toString('latin1');
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const block = Buffer.from(blockText().replaceAll('\n', newline)).toString('latin1');
  const begins = markerOffsets(text, BEGIN);
  const ends = markerOffsets(text, END);

  if (begins.length === 0 && ends.length === 0) {
    const isBlank = /^(\xef\xbb\xbf)?$/.test(text) || text.endsWith(newline + newline);
    const gap = isBlank ? '' : newline.repeat(/[\r\n]$/.test(text) ? 1 : 2);
    return Buffer.from(text + gap + block + newline, 'latin1');
  }
  const [begin = 0] = begins;
  const [end = 0] = ends;
  if (begins.length !== 1 || ends.length !== 1 || end < begin) {
    throw new PairError(
      'refused',
      `${fileName} must have one ${BEGIN} line and, after it, one ${END} line. Fix or remove them.`,
    );
  }
  return Buffer.from(text.slice(0, begin) + block + text.slice(end + END.length), 'latin1');
}

/** Only a marker on a line of its own counts. Prose may mention one. */
function markerOffsets(text: string, marker: string): number[] {
  const ownLine = new RegExp(`^((?:\xef\xbb\xbf)?[ \\t]*)${marker}[ \\t]*$`, 'gim');
  return [...text.matchAll(ownLine)].map((match) => match.index + (match[1]?.length ?? 0));
}

function blockText(): string {
  return [
    BEGIN,
    '## Sharing this checkout',
    '',
    protocolText('shell'),
    'The `pair_*` tools do the same. If `pair` asks who you are, add `--agent=<name>` and keep to it.',
    END,
  ].join('\n');
}
