import { DAY, HOUR, MINUTE } from '../core/base/format';
import { t } from './l10n';

/** An age of a minute or more, in its largest whole unit. */
export function shownAge(milliseconds: number): string {
  if (milliseconds >= DAY) return t('{0}d', Math.floor(milliseconds / DAY));
  if (milliseconds >= HOUR) return t('{0}h', Math.floor(milliseconds / HOUR));
  return t('{0}m', Math.floor(milliseconds / MINUTE));
}

/** The first `most` of the items, and how many were left out. */
export function listOf(items: readonly string[], most = items.length): string {
  const shown = items.slice(0, most).join(t(', '));
  return items.length > most ? t('{0} and {1} more', shown, items.length - most) : shown;
}
