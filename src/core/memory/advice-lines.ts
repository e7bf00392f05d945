import { pathKey } from '../base/overlap';
import type { Repo } from '../base/repo';
import type { AdviceLine } from './advice-file';
import { type Catalog, isLive } from './entries/catalog';
import { MEMORY_LIMITS } from './entries/format';

/**
 * The lines of the advice cache. An entry is also listed under the paths of those that were merged
 * into it.
 */
export async function adviceLines(repo: Repo, catalog: Catalog): Promise<string[]> {
  const lines: string[] = [];
  for (const entry of catalog.entries.values()) {
    if (entry.paths.length === 0) continue;
    const speaker = catalog.successorOf(entry);
    const { id, title, kind, author, root, name, row } = speaker;
    if (!isLive(speaker) || (kind !== 'rule' && kind !== 'lesson')) continue;
    const stamp = catalog.files[row]?.stamp ?? -1;
    for (const path of entry.paths) {
      const key = path === '.' ? '' : pathKey(repo, path);
      const { folder = key, pattern } = isPattern(key) ? await compile(key) : {};
      const file = `${catalog.roots.indexOf(root)}/${name}`;
      const line: AdviceLine = { id, title, kind, author, file, stamp, pattern };
      lines.push(`${folder}\t${JSON.stringify(line)}\n`);
    }
  }
  return lines;
}

function isPattern(path: string): boolean {
  const wildcards = path.match(/\*+/g)?.length ?? 0;
  return wildcards > 0 && wildcards <= MEMORY_LIMITS.wildcardsPerPattern;
}

/** A pattern is filed under the folder that it starts with. As in .gitignore, `*.sql` is at any depth. */
async function compile(glob: string): Promise<{ folder?: string; pattern?: string }> {
  const { default: picomatch } = await import('picomatch');
  const anchored = glob.includes('/') ? glob : `**/${glob}`;
  // `app/[id]` and `app/(auth)` are ordinary names.
  const literal = anchored.replace(/[()[\]]/g, '\\$&');
  const folder = anchored.slice(
    0,
    Math.max(0, anchored.lastIndexOf('/', anchored.search(/[*?{]/))),
  );
  return { folder, pattern: picomatch.makeRe(literal, { dot: true }).source };
}
