import { parseObject } from '../base/json';
import { parentsOf, pathKey } from '../base/overlap';
import type { Scope } from '../base/repo';
import { stampOf } from '../store/tree';
import {
  type Advice,
  type AdviceLine,
  adviceKey,
  adviceText,
  linesStartingWith,
  readAdvice,
} from './advice-file';
import { memoryFolders } from './folders';

/**
 * The live rules and lessons about these repo paths: rules first, then the most specific.
 * The catalog is loaded only when the files have changed since Pair last saw them.
 */
export async function adviceFor(scope: Scope, paths: readonly string[]): Promise<Advice[]> {
  const folders = memoryFolders(scope.repo);
  const key = adviceKey(folders);
  if (key === undefined) return [];

  const keys = paths.map((path) => pathKey(scope.repo, path));
  const cached = readAdvice(folders, key, scope.now());
  let found = cached && lookUp(cached, keys);
  if (!found?.every((line) => isUnchanged(folders.roots, line))) {
    found = lookUp(await freshLines(scope), keys) ?? [];
  }
  const byId = new Map(
    found.map(({ id, title, kind, author }) => [id, { id, title, kind, author }]),
  );
  return [...byId.values()].sort((a, b) => Number(b.kind === 'rule') - Number(a.kind === 'rule'));
}

/** Undefined when a line is damaged. */
function lookUp(lines: Buffer, paths: string[]): AdviceLine[] | undefined {
  const byPrefix = new Map<string, (AdviceLine | undefined)[]>();
  const found = new Set<AdviceLine>();
  for (const path of paths) {
    const above = [...parentsOf(path), ''].map((folder) => `${folder}\t`);
    for (const prefix of [`${path}\t`, `${path}/`, ...above]) {
      const candidates = byPrefix.get(prefix) ?? linesStartingWith(lines, prefix).map(parseLine);
      byPrefix.set(prefix, candidates);
      for (const line of candidates) {
        if (!line) return undefined;
        if (!above.includes(prefix) || matches(line, path)) found.add(line);
      }
    }
  }
  return [...found];
}

function parseLine(json: string): AdviceLine | undefined {
  const line = parseObject(json);
  return typeof line?.file === 'string' ? (line as unknown as AdviceLine) : undefined;
}

function matches({ pattern }: AdviceLine, path: string): boolean {
  if (pattern === undefined) return true;
  const expression = new RegExp(pattern);
  return [path, ...parentsOf(path)].some((each) => expression.test(each));
}

function isUnchanged(roots: string[], { file, stamp }: AdviceLine): boolean {
  return stampOf(file.replace(/^\d+/, (root) => roots[Number(root)] ?? '')) === stamp;
}

async function freshLines(scope: Scope): Promise<Buffer> {
  const [{ openMemory }, { adviceLines }] = await Promise.all([
    import('./open'),
    import('./advice-lines'),
  ]);
  // Trouble with memory is for those who use it, not for every claim and edit.
  const { catalog } = await openMemory({ ...scope, warn() {} });
  return Buffer.from(`\n${adviceText(await adviceLines(scope.repo, catalog))}`);
}
