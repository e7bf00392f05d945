import type { Loss } from './entry';
import type { Taken } from './revise';

/** What was taken, by author. */
export function lossesIn(taken: readonly Taken[]): Loss[] {
  const losses = new Map<string | undefined, Loss>();
  for (const { owner, isLine, isReplaced } of taken) {
    const loss = losses.get(owner.author) ?? { author: owner.author, lines: 0, kind: 'replaced' };
    losses.set(owner.author, loss);
    if (isLine) loss.lines++;
    if (!isReplaced) loss.kind = 'discarded';
  }
  return [...losses.values()];
}
