import { posix } from 'node:path';
import { toPairError } from '../errors';
import type { Scope } from '../scope';
import { readNote } from '../store/notes';
import { listTree, settledStampOf, stampOf } from '../store/tree';
import { word } from '../text/safe';
import { Catalog, type FileRecord, perCatalog } from './catalog';
import { baseName, isMarkdown, parseEntry, versionOf } from './entry';
import { MEMORY_LIMITS } from './limits';
import { tableOf } from './search/term-table';

/** A file on disk, and its row in the old catalog if it has one. */
export interface Sighting {
  root: number;
  name: string;
  row?: number;
  isUnchanged: boolean;
}

const rowsByRoot = perCatalog(({ roots, files }) => {
  const rows = roots.map(() => new Map<string, number>());
  files.forEach(({ root, name }, row) => void rows[root]?.set(name, row));
  return rows;
});

/** With `trustKnown`, only added and removed files are noticed, in a fifth of the time. */
export function sightFiles(
  roots: string[],
  old: Catalog,
  trustKnown: boolean,
): { sightings: Sighting[]; visited: string[] } {
  const visited: string[] = [];
  const sightings: Sighting[] = [];
  let expected = 0;
  roots.forEach((folder, root) => {
    const oldRoot = old.roots.indexOf(folder);
    const { files, folders } = listTree(folder, MEMORY_LIMITS.files);
    for (const each of folders) visited.push(each);
    for (const name of files) {
      if (!isMarkdown(name)) continue;
      const row = findRow(old, oldRoot, name, expected);
      const isUnchanged =
        row !== undefined && (trustKnown || stampOf(`${folder}/${name}`) === old.files[row]?.stamp);
      sightings.push({ root, name, row, isUnchanged });
      if (row !== undefined) expected = row + 1;
    }
  });
  return { sightings, visited };
}

/** Folders list their files in a steady order, so a file is nearly always where it is expected. */
function findRow(
  catalog: Catalog,
  root: number,
  name: string,
  expected: number,
): number | undefined {
  const file = catalog.files[expected];
  return file?.root === root && file.name === name
    ? expected
    : rowsByRoot(catalog)[root]?.get(name);
}

export function countChanged(sightings: Sighting[]): number {
  return sightings.filter(({ isUnchanged }) => !isUnchanged).length;
}

export function isCurrent(catalog: Catalog, roots: string[], sightings: Sighting[]): boolean {
  return (
    sightings.length === catalog.files.length &&
    roots.join('\0') === catalog.roots.join('\0') &&
    countChanged(sightings) === 0
  );
}

/** Reads the files that are new or changed, and keeps what `old` knows of the others. */
export async function updatedCatalog(
  scope: Scope,
  old: Catalog,
  roots: string[],
  sightings: Sighting[],
): Promise<Catalog> {
  const files: FileRecord[] = [];
  const rows: (Uint32Array | number)[] = [];
  for (const sighting of sightings) {
    const { root, row = -1, isUnchanged } = sighting;
    const known = old.files[row];
    if (known && isUnchanged) {
      files.push(known.root === root ? known : { ...known, root });
      rows.push(row);
    } else {
      const read = await readFile(scope, old, `${roots[root]}/${sighting.name}`, sighting);
      files.push(read.file);
      rows.push(read.row);
    }
  }
  return new Catalog(roots, files, tableOf(rows, old.table), old.vocabulary);
}

async function readFile(
  scope: Scope,
  old: Catalog,
  path: string,
  { root, name, row = -1 }: Sighting,
): Promise<{ file: FileRecord; row: Uint32Array | number }> {
  const file = { root, name, stamp: settledStampOf(path) };
  let text: string;
  try {
    text = readNote(path, MEMORY_LIMITS.entryBytes);
  } catch (error) {
    const problem = toPairError(error).message;
    if (stampOf(path) !== 0) scope.warn(`Memory leaves out ${word(path)}: ${problem}`);
    return { file: { ...file, problem }, row: new Uint32Array() };
  }
  const known = old.files[row]?.summary;
  if (known && known.version === versionOf(text)) return { file: { ...file, summary: known }, row };

  const { summary, body, properties } = await parseEntry(name, text);
  // The name that a person gave a file is one more title. The one that Pair gave only repeats it.
  const fileTitle = name.includes(summary.id) ? [] : [baseName(name)];
  const titles = [summary.title, ...fileTitle, ...(summary.aliases ?? [])];
  const rest = [body, properties, posix.dirname(name), ...summary.paths];
  return {
    file: { ...file, summary },
    row: old.vocabulary.rowFor(titles.join('\n'), rest.join('\n')),
  };
}
