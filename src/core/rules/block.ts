import { PairError } from '../errors';
import { protocolText } from './protocol';

const BEGIN = '<!-- pair:begin -->';
const END = '<!-- pair:end -->';

/**
 * The rules file with Pair's block added or brought up to date. It works on bytes, so that the
 * rest of the file stays as it is in any encoding that extends ASCII.
 */
export function withRulesBlock(file: Buffer, fileName: string): Buffer {
  if (file.includes(0)) {
    throw new PairError('refused', `${fileName} is UTF-16 or binary. Save it as UTF-8 first.`);
  }
  const text = file.toString('latin1');
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const block = Buffer.from(blockText().replaceAll('\n', newline)).toString('latin1');
  const begins = markerOffsets(text, BEGIN);
  const ends = markerOffsets(text, END);

  if (begins.length === 0 && ends.length === 0) {
    const isBlank = /^(\xef\xbb\xbf)?$/.test(text) || text.endsWith(newline + newline);
    const gap = isBlank ? '' : newline.repeat(/[\r\n]$/.test(text) ? 1 : 2);
    return Buffer.from(text + gap + block + newline, 'latin1');
  }
  const [begin = 0] = begins;
  const [end = 0] = ends;
  if (begins.length !== 1 || ends.length !== 1 || end < begin) {
    throw new PairError(
      'refused',
      `${fileName} must have one ${BEGIN} line and, after it, one ${END} line. Fix or remove them.`,
    );
  }
  return Buffer.from(text.slice(0, begin) + block + text.slice(end + END.length), 'latin1');
}

/** Only a marker on a line of its own counts. Prose may mention one. */
function markerOffsets(text: string, marker: string): number[] {
  const ownLine = new RegExp(`^((?:\xef\xbb\xbf)?[ \\t]*)${marker}[ \\t]*$`, 'gim');
  return [...text.matchAll(ownLine)].map((match) => match.index + (match[1]?.length ?? 0));
}

function blockText(): string {
  return [
    BEGIN,
    '## Sharing this checkout',
    '',
    protocolText('shell'),
    'The `pair_*` tools do the same. If `pair` asks who you are, add `--agent=<name>` and keep to it.',
    END,
  ].join('\n');
}
