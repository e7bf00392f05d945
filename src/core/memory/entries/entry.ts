import { posix } from 'node:path';
import { clip } from '../../base/format';
import { sha256 } from '../../base/ids';
import { looksLikeRepoPath } from '../../base/paths';
import { KINDS, type Kind, MEMORY_LIMITS } from './format';
import { type FieldValue, fieldOf, rawValueOf, splitNote } from './front-matter';
import { linkTargets } from './link-syntax';

/** What `superseded_by` says of an entry that nothing replaces. */
export const ARCHIVED = 'archive';

const ID = /^[0-9a-f]{10}$/;
const HEADING = /^\s*# +(.{1,2000})/;
const READ_KEYS = /^(id|title|kind|author|edited_by|paths?|alias(es)?|superseded_by)$/;
const UNSEARCHED_KEYS = /^(created|updated|modified|date|imported|original_id|cssclass(es)?)$/;

/** What is known of an entry without opening its file. */
export interface Summary {
  /** The same on every machine and in every folder. */
  id: string;
  /** A hash of the file's text, whatever its line ends. */
  version: string;
  title: string;
  kind: Kind;
  author?: string;
  /** Who else has changed it through Pair. */
  editedBy?: string[];
  /** Repo paths, or patterns with `*`. The whole repository is `.`. */
  paths: string[];
  aliases?: string[];
  /** The targets of its links, as written. */
  links?: string[];
  /** The id of the entry that replaces it, or `ARCHIVED`. */
  supersededBy?: string;
  /** Its text is no more than headings and placeholders. */
  isStub?: boolean;
}

export interface ParsedEntry {
  summary: Summary;
  body: string;
  /** The values of other keys, such as tags. */
  properties: string;
}

function hashOf(text: string, length: number): string {
  return sha256(text).slice(0, length);
}

export const versionOf = (text: string) => hashOf(text, 12);
export const idFrom = (seed: string) => hashOf(seed.normalize(), 10);

export function baseName(name: string): string {
  return posix.parse(name).name;
}

export function isMarkdown(name: string): boolean {
  return /\.(md|markdown)$/i.test(name);
}

/** Any text is an entry. `name` is the file's path from its folder of entries. */
export async function parseEntry(name: string, text: string): Promise<ParsedEntry> {
  const { blocks, body } = splitNote(text);
  const fields = new Map<string, FieldValue>();
  const properties: string[] = [];
  for (const { key, text: lines } of blocks) {
    const block = { key, text: lines.slice(0, MEMORY_LIMITS.fieldLength) };
    if (READ_KEYS.test(key) && !fields.has(key)) fields.set(key, await fieldOf(block));
    else if (!UNSEARCHED_KEYS.test(key)) properties.push(rawValueOf(block));
  }
  const one = (key: string) => tidyLine([fields.get(key) ?? []].flat().join(', ')) || undefined;
  const id = one('id') ?? '';
  const title = one('title') ?? (headingOf(body) || baseName(name));
  const summary: Summary = {
    id: ID.test(id) ? id : idFrom(name),
    version: versionOf(text),
    title: title.normalize(),
    kind: KINDS.find((kind) => kind === one('kind')?.toLowerCase()) ?? 'fact',
    author: one('author'),
    editedBy: unlessEmpty(listOf(fields.get('edited_by'))),
    paths: listOf(fields.get('paths') ?? fields.get('path')).flatMap(storedPath),
    aliases: unlessEmpty(listOf(fields.get('aliases') ?? fields.get('alias'))),
    links: unlessEmpty(linkTargets(text)),
    supersededBy: one('superseded_by'),
    isStub: (properties.join('') === '' && isEmptyBody(body)) || undefined,
  };
  return { summary, body, properties: properties.join('\n') };
}

export function tidyLine(text: string): string {
  return clip(text.replace(/\s+/g, ' ').trim(), MEMORY_LIMITS.titleLength);
}

/** The heading that opens the text, without its badges and the addresses of its links. */
function headingOf(body: string): string {
  const heading = HEADING.exec(body)?.[1] ?? '';
  const withoutImages = heading.replace(
    /!\[[^\]]*\]\([^)]*\)|<\/?(a|img|br|p|div|span)\b[^>]*>/g,
    '',
  );
  return tidyLine(withoutImages.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1'));
}

export function listOf(value: FieldValue = []): string[] {
  const items = Array.isArray(value) ? value : value.split(/,(?![^{]{0,200}\})/);
  return items.map((item) => item.trim()).filter(Boolean);
}

function unlessEmpty(items: string[]): string[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** People write `./src/`, `/src` and `src\app`. A path that leaves the repository concerns nothing. */
function storedPath(typed: string): string[] {
  const path = posix.normalize(typed.replaceAll('\\', '/')).replace(/^\/|\/$/g, '') || '.';
  return path === '.' || (looksLikeRepoPath(path) && !/[\t\n]/.test(path)) ? [path] : [];
}

function isEmptyBody(body: string): boolean {
  return (
    body.length < 500 && !/[^\s*_.…-]/.test(body.replace(/^#+ .*|\b(todo|tbd|wip)\b:?/gim, ''))
  );
}
