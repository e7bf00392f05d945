/** The same seed gives the same choices. The order in which processes run is the system's. */
export function seededRandom(seed) {
  let state = seed * 7919 + 1;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (items) => items[below(items.length)] };
}
