import { addTo } from './lists';

export interface CaseRule {
  ignoresCase: boolean;
}

/** Equal for two repo paths that name one file. */
export function pathKey(rule: CaseRule, path: string): string {
  // Going through upper case also folds letters with two lower cases, such as σ and ς.
  return (rule.ignoresCase ? path.toUpperCase().toLowerCase() : path).normalize('NFC');
}

/** The folders above a repo path, nearest first, without the root. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
    parents.push(path.slice(0, end));
  }
  return parents;
}

/** Values by repo path. A look-up costs the depth of its path, however many are stored. */
export class PathIndex<Value> {
  private readonly exact = new Map<string, Value[]>();
  private readonly beneath = new Map<string, Value[]>();
  private readonly rule: CaseRule;

  constructor(rule: CaseRule) {
    this.rule = rule;
  }

  add(path: string, value: Value): void {
    const key = pathKey(this.rule, path);
    addTo(this.exact, key, value);
    for (const parent of parentsOf(key)) addTo(this.beneath, parent, value);
  }

  /** Values at the path or at a folder above it, nearest first. */
  covering(path: string): Value[] {
    const key = pathKey(this.rule, path);
    return [key, ...parentsOf(key)].flatMap((each) => this.exact.get(each) ?? []);
  }

  /** Values strictly inside the folder. */
  inside(folder: string): Value[] {
    return this.beneath.get(pathKey(this.rule, folder)) ?? [];
  }

  overlapping(path: string): Value[] {
    return [...this.covering(path), ...this.inside(path)];
  }
}

/** A test for "is one of `paths`, or lies inside one". The root covers everything. */
export function coveredBy(rule: CaseRule, paths: readonly string[]): (path: string) => boolean {
  const keys = new Set(paths.map((path) => pathKey(rule, path)));
  if (keys.has('')) return () => true;
  return (path) => {
    const key = pathKey(rule, path);
    return keys.has(key) || parentsOf(key).some((parent) => keys.has(parent));
  };
}
