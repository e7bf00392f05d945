import { count, fitLines, mention } from '../core/base/format';
import type { Loss } from '../core/ownership/revise';
import type { SelectedCounts } from '../core/work/parts';
import { showAuthor } from '../core/work/selection';
import type { Context } from './operation';

const LIST_BYTES = { tool: 1500, cli: 12_000, ui: 1500 };

interface Counts {
  added: number;
  removed: number;
  isWhole?: boolean;
}

export function showCounts({ added, removed, isWhole }: Counts): string {
  if (added + removed > 0) return `+${added} -${removed}`;
  return isWhole ? 'whole file' : 'no lines';
}

export function showLoss({ author, lines, kind }: Loss): string {
  return `${kind} ${lines === 0 ? 'a change' : count(lines, 'line')} by ${showAuthor(author)}`;
}

/** An indented list that stays short enough for whoever reads it. */
export function shortList<Item>(
  items: readonly Item[],
  { surface }: Context,
  toLine: (item: Item) => string,
): string[] {
  const restLine = (left: number) => `  and ${left} more`;
  return fitLines(items, LIST_BYTES[surface], (item) => `  ${toLine(item)}`, restLine);
}

export function listCounts(files: readonly SelectedCounts[], context: Context): string[] {
  return shortList(files, context, (file) => {
    return `${mention(file.path)} ${showCounts(file)}${file.isInferred ? ' (inferred)' : ''}`;
  });
}
