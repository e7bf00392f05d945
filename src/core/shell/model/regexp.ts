import type * as Vm from 'node:vm';
import { SHELL_LIMITS } from './limits';
import { OverLimit } from './shell';
import { CLASSES } from './wildcard';

// The regular expressions of sed, grep and pgrep, in JavaScript's terms.

const TOKEN = /\\[\s\S]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[\s\S]/g;
const SWAPPED_IN_BASIC = /^\\?[(){}+?|]$/;

/** Undefined for one that is wrong, or that uses what JavaScript lacks. */
export function posixRegExp(source: string, isExtended: boolean, flags = ''): RegExp | undefined {
  if (source.length > SHELL_LIMITS.patternLength || source.split('[:').length > 9) return undefined;
  const swapped = (token: string) => (token.length > 1 ? token.slice(1) : `\\${token}`);
  const tokens = (source.match(TOKEN) ?? []).map((token) =>
    !isExtended && SWAPPED_IN_BASIC.test(token) ? swapped(token) : token,
  );
  const parts = tokens.map((token, at) => {
    const [before = '(', after = ')'] = [tokens[at - 1], tokens[at + 1]];
    const isLiteral =
      (token === '^' && !/^[(|]$/.test(before)) ||
      (token === '$' && !/^[)|]$/.test(after)) ||
      (token === '*' && /^[(|^]$/.test(before));
    return isLiteral && !isExtended ? `\\${token}` : translated(token);
  });
  return parts.includes(undefined) ? undefined : regExpOf(parts.join(''), `s${flags}`);
}

function translated(token: string): string | undefined {
  if (token === '\\<') return '\\b(?=\\w)';
  if (token === '\\>') return '\\b(?<=\\w)';
  if (/^\\[^\WbBsSwWntr1-9]|^\\[`']/.test(token)) return undefined;
  if (token.length < 3) return token;
  const members = token
    .slice(1, -1)
    .replace(/\[:(\w+):\]|\\(?![ntr])|\]/g, (text, name?: string) =>
      name ? (CLASSES[name] ?? '\0') : `\\${text}`,
    );
  return members.includes('\0') ? undefined : `[${members}]`;
}

export function regExpOf(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

let sandbox: Vm.Context | undefined;

/** An agent's expression may take exponential time, and only a script's time limit can stop one. */
export function withinTimeLimit<Result>(match: () => Result): Result {
  const vm = require('node:vm') as typeof Vm;
  sandbox ??= vm.createContext();
  sandbox.match = match;
  try {
    return vm.runInContext('match()', sandbox, { timeout: SHELL_LIMITS.matchingMs });
  } catch {
    throw new OverLimit();
  } finally {
    sandbox.match = undefined;
  }
}
