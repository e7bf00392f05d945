import { posix } from 'node:path';
import { addTo } from '../../base/lists';
import { type Catalog, type Entry, isLive, perCatalog } from './catalog';

const keyOf = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\.(md|markdown)$/, '');

/** Entries by what a link may call them, in the order that the names are tried. */
const namesOf = perCatalog((catalog) => {
  const indexBy = (keysOf: (entry: Entry) => string[]) => {
    const index = new Map<string, Entry[]>();
    for (const entry of catalog.entries.values()) {
      for (const key of keysOf(entry)) addTo(index, keyOf(key), entry);
    }
    return index;
  };
  return {
    byFile: indexBy(({ name }) => [name]),
    others: [
      indexBy(({ name }) => name.split('/').map((_, depth, parts) => parts.slice(depth).join('/'))),
      indexBy(({ title }) => [title]),
      indexBy(({ aliases = [] }) => aliases),
    ],
  };
});

/** The entries that an id, a file's name or path, a title or an alias may mean. */
export function entriesCalled(catalog: Catalog, name: string): Entry[] {
  const byId = catalog.entries.get(name.toLowerCase());
  if (byId) return [byId];
  const key = keyOf(name.trim()).replace(/^\.?\//, '');
  const found =
    namesOf(catalog)
      .others.find((index) => index.has(key))
      ?.get(key) ?? [];
  return found.some(isLive) ? found.filter(isLive) : found;
}

/** Of equal names, a link means the nearest to its own file. A merged entry leads to its successor. */
export function linkedEntry(catalog: Catalog, target: string, from?: Entry): Entry | undefined {
  if (target === '') return from;
  const beside =
    from && namesOf(catalog).byFile.get(keyOf(posix.join(posix.dirname(from.name), target)));
  const candidates = beside ?? entriesCalled(catalog, target);
  const folders = from?.name.split('/').slice(0, -1) ?? [];
  const distance = ({ name }: Entry) => {
    const parts = name.split('/');
    const shared = parts.findIndex((part, depth) => part !== folders[depth]);
    return parts.length + folders.length - 2 * shared;
  };
  const nearest = candidates.reduce(
    (best, each) => (distance(each) < distance(best) ? each : best),
    candidates[0] as Entry,
  );
  return nearest && catalog.successorOf(nearest);
}

export interface LinkGraph {
  links: Map<Entry, Entry[]>;
  /** From live entries only. */
  backlinks: Map<Entry, Entry[]>;
}

export const linkGraphOf = perCatalog((catalog): LinkGraph => {
  const graph: LinkGraph = { links: new Map(), backlinks: new Map() };
  for (const entry of catalog.entries.values()) {
    const linked = new Set(
      entry.links?.flatMap((target) => linkedEntry(catalog, target, entry) ?? []),
    );
    linked.delete(entry);
    graph.links.set(entry, [...linked]);
    for (const target of isLive(entry) ? linked : []) addTo(graph.backlinks, target, entry);
  }
  return graph;
});

/** The line, counted from 0, of a heading or of a `^block`. */
export function lineOfHeading(text: string, heading: string): number | undefined {
  const plain = (words: string) => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const isWanted = heading.startsWith('^')
    ? (line: string) => line.trimEnd().endsWith(heading)
    : (line: string) => /^#+ /.test(line) && plain(line) === plain(heading);
  const line = text.split('\n').findIndex(isWanted);
  return line < 0 ? undefined : line;
}
