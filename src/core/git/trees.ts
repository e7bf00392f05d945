import { PairError } from '../base/errors';
import { mention } from '../base/format';

import { groupBy } from '../base/lists';
import { FOLDER_MODE } from '../base/modes';
import type { Repo } from '../base/repo';
import type { ObjectReader, TreeEntry } from './objects';
import { ObjectBatch } from './packs';
import { gitFields } from './run';

// Through an index, a tree costs time for every file in the repository. Here it costs time only for
// the folders that change.

type Change = [names: string[], entry: TreeEntry | undefined];

/** Makes trees as well as blobs. */
export class ObjectWriter extends ObjectBatch {
  private readonly reader: ObjectReader;

  constructor(repo: Repo, reader: ObjectReader, model: string) {
    super(repo, model);
    this.reader = reader;
  }

  override add(type: 'blob' | 'tree', bytes: Buffer): string {
    const oid = super.add(type, bytes);
    if (type === 'blob') this.reader.remember(oid, bytes);
    return oid;
  }

  /** The tree of the commit with these files in it, and without those that have no entry. */
  async tree(commit: string, files: Map<string, TreeEntry | undefined>): Promise<string> {
    const changes = [...files].map(([path, entry]): Change => {
      return [Buffer.from(path).toString('latin1').split('/'), entry];
    });
    return (await this.folder(commit, changes)) ?? this.add('tree', Buffer.alloc(0));
  }

  /** Undefined for a folder that is left empty. */
  private async folder(old: string | undefined, changes: Change[]): Promise<string | undefined> {
    const entries = old ? await this.reader.entriesOf(old, 'latin1') : new Map<string, TreeEntry>();
    for (const [name = '', group] of groupBy(changes, ([[first]]) => first)) {
      const entry = await this.entry(name, entries.get(name), group);
      if (entry) entries.set(name, entry);
      else entries.delete(name);
    }
    const rows = [...entries]
      .map(([name, entry]) => ({
        name,
        entry,
        key: entry.mode === FOLDER_MODE ? `${name}/` : name,
      }))
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .flatMap(({ name, entry }) => [
        Buffer.from(`${entry.mode} ${name}\0`, 'latin1'),
        Buffer.from(entry.oid, 'hex'),
      ]);
    return rows.length > 0 ? this.add('tree', Buffer.concat(rows)) : undefined;
  }

  private async entry(name: string, old: TreeEntry | undefined, changes: Change[]) {
    const own = changes.find(([names]) => names.length === 1);
    const inside = changes
      .filter((change) => change !== own)
      .map(([names, entry]): Change => [names.slice(1), entry]);
    const [oldFolder, oldFile] = old?.mode === FOLDER_MODE ? [old.oid] : [undefined, old];
    const file = own ? own[1] : oldFile;
    const folder = inside.length > 0 ? await this.folder(oldFolder, inside) : oldFolder;
    if (!folder) return file;
    if (!file) return { mode: FOLDER_MODE, oid: folder };
    const shown = mention(Buffer.from(name, 'latin1').toString());
    throw new PairError('refused', `Nothing was changed: ${shown} would be a file and a folder.`);
  }
}

/** A file in one tree and in another. Where it is in both, it may have been renamed. */
export interface TreeDifference {
  from?: TreeEntry & { path: string };
  to?: TreeEntry & { path: string };
}

export async function compareTrees(
  repo: Repo,
  before: string,
  after: string,
  { findsRenames = false } = {},
): Promise<TreeDifference[]> {
  if (before === after) return [];
  const flags = ['-r', '-z', '--ignore-submodules=none', findsRenames ? '-M' : '--no-renames'];
  const fields = (await gitFields(repo, ['diff-tree', ...flags, before, after])).values();
  const differences: TreeDifference[] = [];
  for (const record of fields) {
    const [oldMode = '', mode = '', oldOid = '', oid = '', status = ''] = record
      .slice(1)
      .split(' ');
    const oldPath: string = fields.next().value ?? '';
    const path: string = status.startsWith('R') ? (fields.next().value ?? '') : oldPath;
    differences.push({
      from: status === 'A' ? undefined : { mode: oldMode, oid: oldOid, path: oldPath },
      to: status === 'D' ? undefined : { mode, oid, path },
    });
  }
  return differences;
}

/** What `after` has at each path where it differs from `before`. */
export async function treeChanges(repo: Repo, before: string, after: string) {
  const differences = await compareTrees(repo, before, after);
  return new Map<string, TreeEntry | undefined>(
    differences.map(({ from, to }) => [
      (to ?? from)?.path ?? '',
      to && { mode: to.mode, oid: to.oid },
    ]),
  );
}
