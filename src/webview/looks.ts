import { PERSON } from '../core/state/model/participant';

/** How a participant is told from the others, the same in the editor and on every page. */
export interface Look {
  /** One or two characters: the editor drops a longer badge. */
  badge: string;
  /** The theme colour `pair.<color>`. */
  color: string;
}

const COLORS = Array.from({ length: 8 }, (_, index) => `agent${index + 1}`);
const PERSON_LOOK: Look = { badge: 'ME', color: 'person' };

/** Earlier names choose first, so that a newcomer changes nobody's look. */
export function assignLooks(names: readonly string[]): Map<string, Look> {
  const looks = new Map<string, Look>();
  const taken = new Set([PERSON_LOOK.badge]);
  const takeFirstFree = (choices: string[]) => {
    const choice = choices.find((each) => !taken.has(each)) ?? choices[0] ?? '?';
    taken.add(choice);
    return choice;
  };
  for (const name of names) {
    if (name === PERSON) looks.set(name, PERSON_LOOK);
    else {
      looks.set(name, { badge: takeFirstFree(badges(name)), color: takeFirstFree(colors(name)) });
    }
  }
  return looks;
}

/** Someone who has left gets the look that they would have alone. */
export function lookOf(looks: ReadonlyMap<string, Look>, name: string): Look {
  return looks.get(name) ?? assignLooks([name]).get(name) ?? PERSON_LOOK;
}

function badges(name: string): string[] {
  const words = name.toUpperCase().match(/[\p{L}\p{N}]+/gu) ?? ['?'];
  const [first = '?', ...rest] = words.join('');
  const [lastInitial] = (words.length > 1 && words.at(-1)) || '';
  const seconds = [lastInitial ?? rest[0] ?? '', ...rest, ...'23456789'];
  return seconds.map((second) => first + second);
}

function colors(name: string): string[] {
  let start = 0;
  for (const character of name) start = (start * 31 + (character.codePointAt(0) ?? 0)) % 9973;
  start %= COLORS.length;
  return [...COLORS.slice(start), ...COLORS.slice(0, start)];
}
