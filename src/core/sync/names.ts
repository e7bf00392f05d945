import { isRemoteName } from '../state/model/participant';
import { SYNC_LIMITS } from './limits';

// Between checkouts every name is `name@person`. Each checkout drops its own person's part, so
// two names are equal in one checkout exactly when they are equal in all.

const PERSON_NAME = new RegExp(`^[a-z0-9][a-z0-9-]{0,${SYNC_LIMITS.personLength - 1}}$`);
const MENTION = /(?<![\w@])@([\p{L}\p{N}_-]+(?:[.@][\p{L}\p{N}_-]+)*)/gu;

/** Also the last part of a checkout's ref. */
export function isPersonName(text: string): boolean {
  return PERSON_NAME.test(text);
}

/** The first word of a name, with room left for a number. */
export function personNameFrom(text: string): string | undefined {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return /[a-z0-9][a-z0-9-]*/.exec(plain)?.[0].slice(0, SYNC_LIMITS.personLength - 4);
}

export function sharedName(name: string, person: string): string {
  return isRemoteName(name) && !name.endsWith(`@${person}`) ? name : `${name}@${person}`;
}

export function localName(name: string, person: string): string {
  return name.endsWith(`@${person}`) ? name.slice(0, -person.length - 1) : name;
}

/** Only names that are known here change, so that `@param` and `@types/node` stay as they are. */
export function withSharedMentions(text: string, names: Set<string>, person: string): string {
  return text.replace(MENTION, (whole, name) => (names.has(name) ? `${whole}@${person}` : whole));
}

export function withLocalMentions(text: string, person: string): string {
  return text.replace(MENTION, (_whole, name) => `@${localName(name, person)}`);
}
