import { isDeepStrictEqual } from 'node:util';
import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { isObject, type JsonObject } from '../../core/base/json';
import { valueAt } from './merge';

const SERVER = ['mcp_servers', 'pair'];
const HEADER = `[${SERVER.join('.')}]`;
/** The blank line before the table, its header, and its lines up to a blank one or a comment. */
const TABLE = /(?<=^|\n)(\r?\n)?\[mcp_servers\.pair\]\r?\n(\w.*(\r?\n|$))*/;

export function parseToml(text: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    const { line } = error as { line?: number };
    throw new Error(`${line === undefined ? 'it' : `line ${line}`} is not valid TOML`);
  }
}

/**
 * Pair's one entry in a TOML file is a table, which is kept at the end. Left to itself, toml-patch
 * may put it under the file's first comment, and later remove that comment with it.
 */
export function patchToml(text: string, wanted: JsonObject, newline: string): string {
  const isUnterminated = text !== '' && !text.endsWith('\n');
  const rest = (isUnterminated ? text + newline : text).replace(TABLE, '');
  const server = valueAt(wanted, SERVER);
  const gap = rest === '' ? '' : '\n';
  const table = isObject(server) ? `${gap}${HEADER}\n${stringify(server).trimEnd()}\n` : '';
  const whole = rest + table.replaceAll('\n', newline);
  const plain = isUnterminated ? whole.replace(/\r?\n$/, '') : whole;
  return means(plain, wanted) ? plain : patch(text, wanted);
}

function means(text: string, wanted: JsonObject): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(text)), structuredClone(wanted));
  } catch {
    return false;
  }
}
