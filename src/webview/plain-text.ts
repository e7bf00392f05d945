import { clip } from '../core/base/format';

/** A row shows no more than the start. */
const MOST_READ = 2000;
const CODE = /`+([^`]+)`+/;
const FENCE = /^ *```.*$/gm;
const LINE_MARK = /^ *(?:#{1,6}|>) +/gm;
const LINK = /\[([^[\]]+)\]\([^()\s]+\)/g;
/** Only around words, so that `a * b` and `src/**` stay. Underscores are more often in names. */
const EMPHASIS =
  /(?<=^|[\s(“"])(\*{1,3}|~~)(?=[\p{L}\p{N}`])([^*\n]*[^*\s/])\1(?=$|[\s.,:;!?)”"])/gmu;

/** A message without the marks of Markdown, for a row or a notification, which cannot render it. */
export function plainText(markdown: string): string {
  return clip(markdown, MOST_READ)
    .replace(FENCE, '')
    .replace(LINE_MARK, '')
    .replace(EMPHASIS, '$2')
    .split(CODE)
    .map((part, at) => (at % 2 === 1 ? part : part.replace(LINK, '$1')))
    .join('')
    .trim();
}
