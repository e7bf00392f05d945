import { clip } from '../../core/base/format';
import { oneLine } from '../../core/base/safe-text';
import { UNKNOWN } from '../../core/journal/by-author';
import { PERSON } from '../../core/state/model/participant';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { lookOf } from '../looks';

export function Avatar({ name }: { name: string }) {
  const { badge, color } = lookOf(usePage().looks, name);
  return (
    <span class={`avatar ${color}`} aria-hidden="true">
      {badge}
    </span>
  );
}

/** Gives names as they stand inside a sentence. */
export function useShowName(): (name: string) => string {
  const { you } = usePage().session;
  return (name) => {
    if (name === UNKNOWN) return t('an unknown author');
    return name === PERSON && you === PERSON ? t('you') : oneLine(clip(name, 60));
  };
}

/** The person is set apart by more than a word, since an agent may call itself "You". */
export function Name({ name }: { name: string }) {
  const isYou = name === PERSON && usePage().session.you === PERSON;
  return (
    <span class={`name clipped${name === PERSON ? ' person' : ''}`} title={oneLine(clip(name, 60))}>
      {isYou ? t('You') : oneLine(clip(name, 60))}
    </span>
  );
}
