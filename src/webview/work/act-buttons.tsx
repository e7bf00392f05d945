import { PERSON } from '../../core/state/model/participant';
import type { Choice } from '../../live/preview';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { IconButton } from '../parts/icon';
import type { Act } from './choice';

interface ActButtonsProps {
  choice: Choice;
  onDiff(): void;
  onAct(act: Act): void;
}

/** Diff for everyone. Commit and undo for the person, and for an agent on its own work. */
export function ActButtons({ choice, onDiff, onAct }: ActButtonsProps) {
  const { you } = usePage().session;
  return (
    <span class="acts">
      <IconButton icon="diff-multiple" label={t('Diff')} onClick={onDiff} />
      {(you === PERSON || you === choice.by) && (
        <>
          <IconButton icon="check" label={t('Commit…')} onClick={() => onAct('commit')} />
          <IconButton icon="discard" label={t('Undo…')} onClick={() => onAct('undo')} />
        </>
      )}
    </span>
  );
}
