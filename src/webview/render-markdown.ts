import type { Token } from 'markdown-it';
import markdownIt from 'markdown-it';
import { clip } from '../core/base/format';
import { safeLines } from '../core/base/safe-text';
import { looksLikeFile, PATH_SHAPED, type Place, placeIn } from './places';

/** Pair attaches longer messages, but `pair` 0.1 puts any length on the board. */
const MOST_SHOWN = 16_000;
const WEB_LINK = /^(https?:\/\/|mailto:)/i;
/** Code and addresses are taken as they are written, so a backslash there would show. */
const VERBATIM = /(`+[^`]*`+|https?:\/\/\S+)/;

const markdown = markdownIt({ html: false, linkify: true, breaks: true }).disable('image');
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

// Without this, README.md is a site in Moldova.
markdown.linkify.set({ fuzzyLink: false });
// The root is not known here, so any absolute path passes for now.
markdown.validateLink = (url) =>
  WEB_LINK.test(url) || placeIn('', markdown.normalizeLinkText(url)) !== undefined;

markdown.core.ruler.before('inline', 'literal paths', ({ tokens }) => {
  for (const token of tokens)
    if (token.type === 'inline') token.content = escapePaths(token.content);
});
markdown.core.ruler.push('paths', ({ tokens, env }) => {
  for (const { children } of tokens) markPaths(children ?? [], String(env.root));
  markNumberWidths(tokens);
});
rules.text = (tokens, index, _options, env) => {
  const { content = '', meta } = tokens[index] ?? {};
  return meta?.isInLink ? escapeHtml(content) : withPathButtons(content, String(env?.root));
};
rules.code_inline = (tokens, index, _options, env) => {
  const { content = '', meta } = tokens[index] ?? {};
  return `<code>${meta?.isInLink ? escapeHtml(content) : pathOrText(content, String(env?.root))}</code>`;
};

/**
 * HTML in which nothing runs or loads. Links lead to the web, and paths in the repository at `root`
 * are `[data-path]` buttons.
 */
export function renderMarkdown(text: string, root: string): string {
  return markdown.render(safeLines(clip(text, MOST_SHOWN)).join('\n'), { root });
}

/** Or else `pkg/__init__.py` would have a bold `init`. */
function escapePaths(source: string): string {
  const escaped = (word: string) => (looksLikeFile(word) ? word.replace(/[_[\]]/g, '\\$&') : word);
  return source
    .split(VERBATIM)
    .map((part, at) => (at % 2 === 1 ? part : part.replace(PATH_SHAPED, escaped)))
    .join('');
}

/** In a sentence a path needs a slash or a line, since Node.js is no file. */
function withPathButtons(sentence: string, root: string): string {
  let html = '';
  let end = 0;
  for (const { 0: word, index } of sentence.matchAll(PATH_SHAPED)) {
    if (!/[/:#]/.test(word)) continue;
    html += escapeHtml(sentence.slice(end, index)) + pathOrText(word, root);
    end = index + word.length;
  }
  return html + escapeHtml(sentence.slice(end));
}

function pathAttributes({ path, line }: Place): [string, string][] {
  return Object.entries({
    type: 'button',
    class: 'link',
    'data-path': path,
    'data-line': String(line ?? ''),
  });
}

function pathOrText(text: string, root: string): string {
  const place = looksLikeFile(text) ? placeIn(root, text) : undefined;
  if (!place) return escapeHtml(text);
  const attributes = markdown.renderer.renderAttrs({ attrs: pathAttributes(place) } as Token);
  return `<button${attributes}>${escapeHtml(text)}</button>`;
}

/** Turns links to paths into buttons, and marks what lies inside any link. */
function markPaths(tokens: Token[], root: string): void {
  let opened: Token | undefined;
  for (const token of tokens) {
    if (token.type === 'link_open') {
      opened = token;
      retarget(token, root);
    } else if (token.type === 'link_close') {
      token.tag = opened?.tag ?? token.tag;
      opened = undefined;
    } else if (opened) token.meta = { isInLink: true };
  }
}

function retarget(link: Token, root: string): void {
  const href = String(link.attrGet('href'));
  if (WEB_LINK.test(href)) {
    // The title shows where it really leads, whatever its words say.
    link.attrs = Object.entries({ href, title: href, target: '_blank', rel: 'noreferrer' });
    return;
  }
  const place = placeIn(root, markdown.normalizeLinkText(href));
  link.tag = place ? 'button' : 'span';
  link.attrs = place ? pathAttributes(place) : null;
}

/** A list's numbers hang in its padding, which has to fit the last of them. */
function markNumberWidths(tokens: Token[]): void {
  const lists: { opening: Token; last: number }[] = [];
  for (const token of tokens) {
    const list = lists.at(-1);
    if (token.type === 'ordered_list_open') {
      lists.push({ opening: token, last: Number(token.attrGet('start') ?? 1) - 1 });
    } else if (token.type === 'ordered_list_close') {
      list?.opening.attrSet('data-digits', String(String(list.last).length));
      lists.pop();
    } else if (token.type === 'list_item_open' && list?.opening.level === token.level - 1)
      list.last++;
  }
}
