import { posix } from 'node:path';
import { toPairError } from '../../base/errors';
import type { Scope } from '../../base/repo';
import { word } from '../../base/safe-text';
import { readNote } from '../../store/notes';
import { listTree, settledStampOf, stampOf } from '../../store/tree';
import { Catalog, type FileRecord, perCatalog } from './catalog';
import { baseName, isMarkdown, parseEntry, versionOf } from './entry';
import { MEMORY_LIMITS } from './format';
import { tableOf } from './term-table';

/** A file on disk, and its row in the old catalog if it has one. */
export interface FoundFile {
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
export function listEntryFiles(
  roots: string[],
  old: Catalog,
  trustKnown: boolean,
): { foundFiles: FoundFile[]; visited: string[] } {
  const visited: string[] = [];
  const foundFiles: FoundFile[] = [];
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
      foundFiles.push({ root, name, row, isUnchanged });
      if (row !== undefined) expected = row + 1;
    }
  });
  return { foundFiles, visited };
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

export function countChanged(foundFiles: FoundFile[]): number {
  return foundFiles.filter(({ isUnchanged }) => !isUnchanged).length;
}

export function isCurrent(catalog: Catalog, roots: string[], foundFiles: FoundFile[]): boolean {
  return (
    foundFiles.length === catalog.files.length &&
    roots.join('\0') === catalog.roots.join('\0') &&
    countChanged(foundFiles) === 0
  );
}

/** Reads the files that are new or changed, and keeps what `old` knows of the others. */
export async function updatedCatalog(
  scope: Scope,
  old: Catalog,
  roots: string[],
  foundFiles: FoundFile[],
): Promise<Catalog> {
  const files: FileRecord[] = [];
  const rows: (Uint32Array | number)[] = [];
  for (const found of foundFiles) {
    const { root, row = -1, isUnchanged } = found;
    const known = old.files[row];
    if (known && isUnchanged) {
      files.push(known.root === root ? known : { ...known, root });
      rows.push(row);
    } else {
      const read = await readFile(scope, old, `${roots[root]}/${found.name}`, found);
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
  { root, name, row = -1 }: FoundFile,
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
