import type { Token } from 'markdown-it';
import markdownIt from 'markdown-it';
import { clip } from '../core/base/format';
import { safeLines } from '../core/base/safe-text';

/** Pair attaches longer messages, but `pair` 0.1 puts any length on the board. */
const MOST_SHOWN = 16_000;
const WEB_LINK = /^(https?:\/\/|mailto:)/i;
/** A relative path and perhaps a line: `src/a.ts:12:3` or `src/a.ts#L12`. */
const PATH = /^((?!\/)[\p{L}\p{N}_.@+()[\]/ -]{1,400})(?::(\d+)(?:[:-]\d+)?|#L(\d+))?$/u;
const FILE_ENDING = /\.[a-z][a-z\d]{0,7}$/i;
/** With no slash, `user.name` must not pass for a file. */
const WELL_KNOWN_ENDING = /\.([cm]?[jt]sx?|json|md|py|rs|go|java|rb|s?css|html|ya?ml|toml|sh|txt)$/;
const WORD = /([\p{L}\p{N}_.@+/:#-]*[\p{L}\p{N}])/u;

const markdown = markdownIt({ html: false, linkify: true, breaks: true }).disable('image');
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

// Without this, README.md is a site in Moldova.
markdown.linkify.set({ fuzzyLink: false });
markdown.validateLink = (url) => WEB_LINK.test(url) || linkedPath(url) !== undefined;

markdown.core.ruler.push('paths', ({ tokens }) => {
  for (const { children } of tokens) markPaths(children ?? []);
});
rules.text = (tokens, index) => {
  const { content = '', meta } = tokens[index] ?? {};
  if (meta?.isInLink) return escapeHtml(content);
  const words = content.split(WORD);
  return words.map((word) => (word.includes('/') ? pathOrText(word) : escapeHtml(word))).join('');
};
rules.code_inline = (tokens, index) => {
  const { content = '', meta } = tokens[index] ?? {};
  return `<code>${meta?.isInLink ? escapeHtml(content) : pathOrText(content)}</code>`;
};

/** HTML in which nothing runs or loads. Links lead to the web, and paths are `[data-path]` buttons. */
export function renderMarkdown(text: string): string {
  return markdown.render(safeLines(clip(text, MOST_SHOWN)).join('\n'));
}

interface Place {
  path: string;
  line?: string;
}

function parsePath(text: string): Place | undefined {
  const [, path, line, anchor] = PATH.exec(text) ?? [];
  return path === undefined ? undefined : { path, line: line ?? anchor };
}

function linkedPath(url: string): Place | undefined {
  return parsePath(markdown.normalizeLinkText(url));
}

function pathAttributes({ path, line = '' }: Place): [string, string][] {
  return Object.entries({ type: 'button', class: 'link', 'data-path': path, 'data-line': line });
}

function pathOrText(text: string): string {
  const place = text.includes(' ') ? undefined : parsePath(text);
  const ending = place?.path.includes('/') ? FILE_ENDING : WELL_KNOWN_ENDING;
  if (!place || !(ending.test(place.path) || place.path.endsWith('/'))) return escapeHtml(text);
  const attributes = markdown.renderer.renderAttrs({ attrs: pathAttributes(place) } as Token);
  return `<button${attributes}>${escapeHtml(text)}</button>`;
}

/** Turns links to paths into buttons, and marks what lies inside any link. */
function markPaths(tokens: Token[]): void {
  let opened: Token | undefined;
  for (const token of tokens) {
    if (token.type === 'link_open') {
      opened = token;
      retarget(token);
    } else if (token.type === 'link_close') {
      token.tag = opened?.tag ?? token.tag;
      opened = undefined;
    } else if (opened) token.meta = { isInLink: true };
  }
}

function retarget(link: Token): void {
  const href = String(link.attrGet('href'));
  if (WEB_LINK.test(href)) {
    // The title shows where it really leads, whatever its words say.
    link.attrs = Object.entries({ href, title: href, target: '_blank', rel: 'noreferrer' });
    return;
  }
  // A link with no address is never validated.
  const place = linkedPath(href);
  link.tag = place ? 'button' : 'span';
  link.attrs = place ? pathAttributes(place) : null;
}
