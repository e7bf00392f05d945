import { isResolved, UNRESOLVED } from './reading';

// An array is kept as a variable's text, so that whatever else assigns to the name replaces it.

const START = `${UNRESOLVED}array`;

export function arrayValue(items: readonly string[]): string {
  return items.every(isResolved) ? [START, ...items].join(UNRESOLVED) : UNRESOLVED;
}

/** Undefined for a value that is no array, or not a known one. */
export function itemsOf(value: string | undefined): string[] | undefined {
  return value?.startsWith(START)
    ? value.slice(START.length).split(UNRESOLVED).slice(1)
    : undefined;
}
