import { PairError } from '../errors';
import type { Scope } from '../scope';
import { quoted } from '../text/safe';
import { type Catalog, type Entry, isLive } from './catalog';
import { ARCHIVED } from './entry';
import { changeNote } from './front-matter';
import { prepareHome } from './home';
import { linkGraphOf } from './links';
import { openMemory } from './open';
import { type EntryLabel, findEntry, labelOf } from './read';
import { findRepeats } from './search/similarity';
import { rowOf } from './search/term-table';
import { wordsOf } from './search/terms';
import { rewriteEntry } from './write';

const DUPLICATE = 0.8;
const MOST_STUB_WORDS = 5;

interface Version {
  id: string;
  version: string;
  title: string;
}

/** Plain data. It holds the versions that it was made for, and applies to no others. */
export type Proposal =
  | { action: 'merge'; entry: Version; into: Version; similarity: number }
  | { action: 'archive'; entry: Version };

const asVersion = ({ id, version, title }: Entry): Version => ({ id, version, title });

/** No entry is the subject of two proposals, and none that is kept is the subject of one. */
export async function proposeTidying(scope: Scope): Promise<Proposal[]> {
  const { catalog } = await openMemory(scope);
  const { backlinks } = linkGraphOf(catalog);
  // A title of several words can be the whole lesson, and a page that others link to is a tag.
  const isEmpty = (entry: Entry) =>
    entry.isStub &&
    entry.paths.length === 0 &&
    entry.kind !== 'rule' &&
    wordsOf(entry.title).length <= MOST_STUB_WORDS &&
    !backlinks.has(entry);
  const stubs = new Set(catalog.live.filter(isEmpty));
  const others = catalog.live.filter((entry) => !stubs.has(entry)).sort(byWorth(catalog));
  return [
    ...Array.from(
      findRepeats(catalog, others, DUPLICATE),
      ([entry, original]): Proposal => ({
        action: 'merge',
        entry: asVersion(entry),
        into: asVersion(original.entry),
        similarity: Number(original.similarity.toFixed(2)),
      }),
    ),
    ...Array.from(stubs, (entry): Proposal => ({ action: 'archive', entry: asVersion(entry) })),
  ];
}

/** Of duplicates, the one to keep is the one that agents are told of, and then the fuller one. */
function byWorth({ table }: Catalog): (a: Entry, b: Entry) => number {
  const force = ({ kind }: Entry) => ['lesson', 'rule'].indexOf(kind);
  const size = ({ row }: Entry) => rowOf(table, row).length;
  return (a, b) => force(b) - force(a) || size(b) - size(a) || a.id.localeCompare(b.id);
}

/** Marks each entry superseded. One that has changed since stops the work there. */
export async function applyProposals(scope: Scope, proposals: Proposal[]): Promise<void> {
  await prepareHome(scope);
  const memory = await openMemory(scope);
  for (const proposal of proposals) {
    const entry = findEntry(memory.catalog, proposal.entry.id);
    const successor =
      proposal.action === 'merge' ? successorFor(memory.catalog, proposal.into) : ARCHIVED;
    if (entry.supersededBy === successor) continue;
    if (entry.version !== proposal.entry.version) throw outdated(entry);
    await rewriteEntry(scope, memory, entry, entry.version, (note) =>
      changeNote(note, { superseded_by: successor }),
    );
  }
  await openMemory(scope);
}

function successorFor(catalog: Catalog, { id, version }: Version): string {
  const entry = findEntry(catalog, id);
  if (entry.version !== version || !isLive(entry)) throw outdated(entry);
  return id;
}

function outdated({ title }: Entry): PairError {
  return new PairError(
    'refused',
    `${quoted(title)} has changed since this was proposed. Tidy again.`,
  );
}

/** Reverses a proposal, given the id of its entry. */
export async function restoreEntry(scope: Scope, name: string): Promise<EntryLabel> {
  await prepareHome(scope);
  const memory = await openMemory(scope);
  const entry = findEntry(memory.catalog, name);
  if (isLive(entry)) throw new PairError('refused', `${quoted(entry.title)} is not superseded.`);
  await rewriteEntry(scope, memory, entry, undefined, (note) =>
    changeNote(note, { superseded_by: undefined }),
  );
  return labelOf(findEntry((await openMemory(scope)).catalog, entry.id));
}
