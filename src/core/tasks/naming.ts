import { readFolds } from '../folds/read';
import { LIMITS } from '../limits';
import type { Draft } from '../state/state';
import { clip } from '../text/format';

/** No vowels, so an id spells no word, and no characters that look alike. */
const ID_CHARACTERS = '23456789bcdfghjkmnpqrstvwxz';
const ID_LENGTH = 4;

export function titleOf(text: string): string {
  return clip(text.trim().split(/\r?\n/, 1)[0] ?? '', LIMITS.titleLength);
}

/** Random, since other checkouts add tasks too. */
export function newTaskId(draft: Draft): string {
  const taken = new Set(readFolds(draft.repo).tasks.map(({ id }) => id));
  const character = () => ID_CHARACTERS[Math.floor(Math.random() * ID_CHARACTERS.length)];
  for (;;) {
    const id = `t${Array.from({ length: ID_LENGTH }, character).join('')}`;
    if (!taken.has(id)) return id;
  }
}
