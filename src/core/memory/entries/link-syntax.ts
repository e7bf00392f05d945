const CODE = /^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]+`/gm;
const LINK = /\[\[([^[\]\n]{1,500})\]\]|\]\(<?([^():<>\n]{1,500}\.md(?:#[^()<>\n]{0,200})?)>?\)/gi;

export interface Link {
  /** An id, title, alias or file name. Empty for a heading of the same entry. */
  target: string;
  /** A heading, or `^` and the name of a block. */
  heading?: string;
}

/** Reads what stands between `[[` and `]]`: `target#heading|label`. */
export function parseLink(inside: string): Link {
  const [address = ''] = inside.replace(/^!?\[\[|\]\]$/g, '').split(/\\?\|/);
  const [target = '', ...headings] = address.split('#');
  return { target: target.trim(), heading: headings.at(-1)?.trim() };
}

/** Wiki links, embeds and Markdown links to notes, outside code. Offsets are into `text`. */
export function findLinks(text: string): (Link & { start: number; end: number })[] {
  if (!text.includes('[[') && !text.includes('](')) return [];
  const prose = text.replace(CODE, (code) => ' '.repeat(code.length));
  return Array.from(prose.matchAll(LINK), ({ 0: whole, 1: wiki, 2: address = '', index }) => ({
    ...parseLink(wiki ?? unescapeAddress(address)),
    start: index,
    end: index + whole.length,
  }));
}

export function linkTargets(text: string): string[] {
  return [...new Set(findLinks(text).map(({ target }) => target))].filter(Boolean);
}

function unescapeAddress(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
