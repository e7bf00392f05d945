import { PairError } from '../errors';
import { LIMITS } from '../limits';
import { clip } from '../text/format';
import { quoted } from '../text/safe';
import { PAIR_ITSELF, PERSON } from './participant';

function isReserved(name: string): boolean {
  return [PERSON, PAIR_ITSELF].includes(name.normalize('NFKC').toLowerCase());
}

function isWellFormed(name: string): boolean {
  // The first test spares most calls the cost of compiling the second.
  return /^\w[\w.-]*$/.test(name) || /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.:/ -]*(?<! )$/u.test(name);
}

/** Refuses a name that could pass for someone else, or for more than a name. */
export function checkChosenName(name: string): void {
  if (isReserved(name)) {
    throw new PairError('usage', `The name ${quoted(name)} is reserved. Choose another.`);
  }
  if (name.length <= LIMITS.nameLength && isWellFormed(name)) return;
  throw new PairError(
    'usage',
    `${quoted(clip(name, 60))} is not a valid name. Use up to ${LIMITS.nameLength} letters, digits, dots and dashes.`,
  );
}

/** A short name from what an MCP client calls itself. */
export function nameFromClient(clientName: string): string {
  const name = clientName
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/(-(mcp|client|cli))+-?$/, '')
    .slice(0, 24)
    .replace(/^-|-$/g, '');
  return name === '' || isReserved(name) ? 'agent' : name;
}

/** `claude`, then `claude-2`, and so on. */
export function firstFreeName(base: string, isTaken: (name: string) => boolean): string {
  let name = base;
  for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
  return name;
}
