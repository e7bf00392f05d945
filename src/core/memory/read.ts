import { PairError } from '../base/errors';
import { clip } from '../base/format';
import type { Scope } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { readNote } from '../store/notes';
import { type Catalog, type Entry, fileOf } from './entries/catalog';
import { type Summary, versionOf } from './entries/entry';
import { MEMORY_LIMITS } from './entries/format';
import { splitNote } from './entries/front-matter';
import { parseLink } from './entries/link-syntax';
import { entriesCalled, lineOfHeading, linkedEntry, linkGraphOf } from './entries/links';
import { openMemory } from './open';

/** An entry as lists show it. */
export interface EntryLabel
  extends Pick<Summary, 'id' | 'version' | 'title' | 'kind' | 'author' | 'editedBy' | 'paths'> {
  /** Absolute. */
  file: string;
  supersededBy?: string;
}

export interface Reference {
  id: string;
  title: string;
}

export interface LinkedEntry extends EntryLabel {
  aliases: string[];
  links: Reference[];
  backlinks: Reference[];
}

export interface FullEntry extends LinkedEntry {
  text: string;
  /** The entries that were merged into it. */
  supersedes: Reference[];
}

export function labelOf(entry: Entry): EntryLabel {
  const { id, version, title, kind, author, editedBy, paths, supersededBy } = entry;
  return { id, version, title, kind, author, editedBy, paths, file: fileOf(entry), supersededBy };
}

const referenceTo = ({ id, title }: Reference): Reference => ({ id, title });

export function readEntryText(entry: Entry): string {
  return readNote(fileOf(entry), MEMORY_LIMITS.entryBytes);
}

/** The one entry with this id, title, alias or file name. */
export function findEntry(catalog: Catalog, name: string): Entry {
  const asTyped = entriesCalled(catalog, name);
  const [entry, ...others] =
    asTyped.length > 0 ? asTyped : entriesCalled(catalog, parseLink(name).target);
  const shown = quoted(clip(name, 200));
  if (!entry) throw new PairError('not-found', `Memory has no entry ${shown}. Search for it.`);
  if (others.length === 0) return entry;
  const choices = [entry, ...others].slice(0, 10).map((each) => `${each.id} ${word(each.name)}`);
  throw new PairError(
    'usage',
    [`${others.length + 1} entries are called ${shown}. Give an id:`, ...choices].join('\n'),
  );
}

export async function getEntry(scope: Scope, name: string): Promise<FullEntry> {
  const { catalog } = await openMemory(scope);
  const entry = findEntry(catalog, name);
  const text = readEntryText(entry);
  const merged = [...catalog.entries.values()].filter((each) => each.supersededBy === entry.id);
  return {
    ...withLinks(catalog, entry),
    version: versionOf(text),
    text: splitNote(text).body.replace(/^\n+/, '').trimEnd(),
    supersedes: merged.map(referenceTo),
  };
}

/** Superseded entries too. */
export async function listEntries(scope: Scope): Promise<LinkedEntry[]> {
  const { catalog } = await openMemory(scope);
  return Array.from(catalog.entries.values(), (entry) => withLinks(catalog, entry));
}

export interface LinkTarget extends EntryLabel {
  /** Of the heading or block, counted from 0. */
  line?: number;
}

/** Where links lead, such as `Note#Heading|label`, when they stand in the entry at `fromFile`. */
export async function resolveLinks(
  scope: Scope,
  links: string[],
  fromFile?: string,
): Promise<(LinkTarget | undefined)[]> {
  const { catalog } = await openMemory(scope);
  const from = [...catalog.entries.values()].find((entry) => fileOf(entry) === fromFile);
  return links.map(parseLink).map(({ target, heading }) => {
    const entry = linkedEntry(catalog, target, from);
    if (!entry) return undefined;
    return {
      ...labelOf(entry),
      line: heading ? lineOfHeading(readEntryText(entry), heading) : undefined,
    };
  });
}

function withLinks(catalog: Catalog, entry: Entry): LinkedEntry {
  const { links, backlinks } = linkGraphOf(catalog);
  return {
    ...labelOf(entry),
    aliases: entry.aliases ?? [],
    links: (links.get(entry) ?? []).map(referenceTo),
    backlinks: (backlinks.get(entry) ?? []).map(referenceTo),
  };
}
