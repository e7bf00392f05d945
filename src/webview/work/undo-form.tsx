import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { request } from '../connection';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { listOf } from '../phrases';
import { type FormProps, useAttempt } from './attempt';
import { describeInferred, WHOLE_TREE } from './choice';
import { Failure } from './failure';

export function UndoForm({ choice, preview, onChoose, onDone }: FormProps) {
  const { root } = usePage().session;
  const { isBusy, error, attempt } = useAttempt();
  const [takesInferred, setTakesInferred] = useState(false);
  const isEmpty = preview.inferred.isAll && !takesInferred;

  const undo = (anyway?: boolean) =>
    attempt(async () => {
      const paths = takesInferred ? [WHOLE_TREE] : undefined;
      const { unrecorded } = await request(root, 'undo', { ...choice, paths, anyway });
      if (unrecorded.length > 0) {
        const names = listOf(unrecorded.map(oneLine), 5);
        throw new Error(t('Too large to record, and so left alone: {0}', names));
      }
      onDone();
    });

  return (
    <>
      <p class="muted">{t('pair restore brings these changes back.')}</p>
      {preview.inferred.count > 0 && (
        <label>
          <input
            type="checkbox"
            checked={takesInferred}
            onChange={() => setTakesInferred(!takesInferred)}
          />{' '}
          {describeInferred(preview.inferred)} {t('Undo those changes too.')}
        </label>
      )}
      {error && (
        <Failure
          error={error}
          choice={choice}
          onChoose={onChoose}
          act="undo"
          onAnyway={() => undo(true)}
        />
      )}
      <div class="buttons">
        <button
          type="button"
          class="choice primary"
          disabled={isBusy || isEmpty}
          onClick={() => undo()}
        >
          {t('Undo Changes')}
        </button>
      </div>
    </>
  );
}
