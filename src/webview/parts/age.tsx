import { MINUTE } from '../../core/base/format';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { shownAge } from '../phrases';

export function Age({ of }: { of: string | number }) {
  const date = new Date(of);
  const age = Math.max(usePage().now, Date.now()) - date.getTime();
  if (Number.isNaN(age)) return null;
  return (
    <time class="muted" dateTime={date.toISOString()} title={date.toLocaleString()}>
      {age < MINUTE ? t('now') : shownAge(age)}
    </time>
  );
}
