import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../l10n';

const ROWS_PER_STEP = 200;

interface RowsProps<Item> {
  items: Item[];
  /** How many there are, where `items` has only the first. */
  total?: number;
  /** How many show at first. */
  first: number;
  children(item: Item): ComponentChildren;
}

/** A list that shows its beginning, and more on request. */
export function Rows<Item>({ items, total = items.length, first, children }: RowsProps<Item>) {
  const [most, setMost] = useState(first);
  return (
    <ul class="rows">
      {items.slice(0, most).map(children)}
      {items.length > most && (
        <li class="row">
          <button type="button" class="link" onClick={() => setMost(most + ROWS_PER_STEP)}>
            {t('and {0} more', total - most)}
          </button>
        </li>
      )}
      {items.length <= most && total > items.length && (
        <li class="row muted">{t('and {0} more', total - items.length)}</li>
      )}
    </ul>
  );
}
