import { PERSON } from '../../core/state/model/participant';
import type { Choice } from '../../live/preview';
import { usePage } from '../hooks';
import { Notice } from '../parts/panel';
import { useShowName } from '../parts/participant';
import type { Act } from './choice';
import { stopOf } from './stop';

interface FailureProps {
  error: Error;
  act: Act;
  choice: Choice;
  onChoose(choice: Choice): void;
  onAnyway(): void;
}

/** Why a commit or an undo failed, with the ways on where there are any. */
export function Failure({ error, act, choice, onChoose, onAnyway }: FailureProps) {
  const { you } = usePage().session;
  const stop = stopOf(error, act, choice, useShowName());
  if (!stop) return <Notice>{error.message}</Notice>;
  const { headline, reasons, wider, anyway } = stop;
  return (
    <>
      <Notice>{[headline, ...reasons].join('\n')}</Notice>
      <div class="buttons">
        {(you === PERSON || you === wider.choice.by) && (
          <button type="button" class="choice" onClick={() => onChoose(wider.choice)}>
            {wider.label}
          </button>
        )}
        {anyway && (
          <button type="button" class="choice" onClick={onAnyway}>
            {anyway}
          </button>
        )}
      </div>
    </>
  );
}
