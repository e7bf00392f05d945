// Front matter is handled key by key, so that one broken line spoils no other, and a change
// leaves the keys, comments and spelling that people wrote as they are.

const FENCED = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const KEY = /^["']?([^\s:#"'-][^:"'\n]{0,80}?)["']?[ \t]*:/;
/** Text that YAML reads as just that text. */
const PLAIN = /^(?!(?:true|false|null)$)[\p{L}_][\p{L}\p{N}_ ./()+-]*(?<! )$/iu;

export type FieldValue = string | string[];

export interface Block {
  /** In lower case. Empty for the lines before the first key. */
  key: string;
  text: string;
}

export function splitNote(text: string): { blocks: Block[]; body: string } {
  const [fenced = '', inside = ''] = FENCED.exec(text) ?? [];
  const blocks: Block[] = [];
  for (const line of inside.match(/[^\n]*\n/g) ?? []) {
    const key = KEY.exec(line)?.[1]?.toLowerCase();
    const last = blocks.at(-1);
    if (key === undefined && last) last.text += line;
    else blocks.push({ key: key ?? '', text: line });
  }
  const isProseBetweenRules = inside.trim() !== '' && blocks.every(({ key }) => key === '');
  return isProseBetweenRules
    ? { blocks: [], body: text }
    : { blocks, body: text.slice(fenced.length) };
}

/** The note with these keys set, or removed where undefined, and perhaps another body. */
export function changeNote(
  text: string,
  fields: Record<string, FieldValue | undefined>,
  newBody?: string,
): string {
  const { blocks, body } = splitNote(text);
  const lines = new Map(Object.entries(fields).map(([key, value]) => [key, lineOf(key, value)]));
  const kept = blocks.map(({ key, text: old }) => {
    const line = lines.get(key);
    if (line !== undefined) lines.set(key, '');
    return line ?? old;
  });
  return `---\n${[...kept, ...lines.values()].join('')}---\n${newBody ?? body}`;
}

function lineOf(key: string, value: FieldValue | undefined): string {
  if (value === undefined || value.length === 0) return '';
  if (Array.isArray(value)) return `${key}: ${JSON.stringify(value)}\n`;
  return `${key}: ${PLAIN.test(value) ? value : JSON.stringify(value)}\n`;
}

export function rawValueOf({ text }: Block): string {
  return text.replace(KEY, '').trim();
}

/** A key's value. Where it is no valid YAML, such as `title: Fix: the build`, its text as it is. */
export async function fieldOf(block: Block): Promise<FieldValue> {
  const raw = rawValueOf(block);
  // What Pair writes is plain text or JSON, and spares `memory add` the time that yaml takes to load.
  if (PLAIN.test(raw)) return raw;
  try {
    return asField(JSON.parse(/^["[]/.test(raw) ? raw : ''));
  } catch {}
  const { parse } = await import('yaml');
  try {
    const mapping: object = parse(block.text, { schema: 'failsafe', logLevel: 'error' });
    if (typeof mapping === 'object') return asField(Object.values(mapping)[0]);
  } catch {}
  const isList = /^-\s|^\[/.test(raw);
  const items = isList ? raw.replace(/^\[|\]$|^\s*-\s/gm, '').split(/[\n,]/) : [raw];
  const bare = items.map((item) => item.trim().replace(/^["']|["']$/g, ''));
  return isList ? bare : bare.join('');
}

function asField(value: unknown): FieldValue {
  if (Array.isArray(value)) return value.flat(2).filter((item) => typeof item === 'string');
  return typeof value === 'string' ? value : '';
}
