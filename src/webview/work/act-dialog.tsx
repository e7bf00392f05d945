import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { PERSON } from '../../core/state/model/participant';
import type { Choice } from '../../live/preview';
import { countFiles } from '../authors';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Notice } from '../parts/panel';
import { useShowName } from '../parts/participant';
import { Sheet } from '../parts/sheet';
import { listOf } from '../phrases';
import { type Act, authorsOf, choiceTitle } from './choice';
import { CommitForm } from './commit-form';
import { UndoForm } from './undo-form';

export interface Intent {
  act: Act;
  choice: Choice;
  /** What the chosen turn is called. */
  title?: string;
}

/** Commits or undoes a choice, which can be widened when that stops. */
export function ActDialog({ intent, onClose }: { intent: Intent; onClose(): void }) {
  const [{ choice, round }, setChosen] = useState({ choice: intent.choice, round: 0 });
  const [message, setMessage] = useState('');
  const onChoose = (next: Choice) => setChosen({ choice: next, round: round + 1 });
  return (
    <Sheet title={choiceTitle(intent.act, choice, useShowName())} onClose={onClose}>
      <div class="sheet-body act">
        {choice.turn && intent.title && <blockquote>{oneLine(intent.title)}</blockquote>}
        <Previewed
          key={round}
          act={intent.act}
          choice={choice}
          message={message}
          setMessage={setMessage}
          onChoose={onChoose}
          onDone={onClose}
        />
      </div>
    </Sheet>
  );
}

interface PreviewedProps extends Pick<Intent, 'act' | 'choice'> {
  message: string;
  setMessage(message: string): void;
  onChoose(choice: Choice): void;
  onDone(): void;
}

function Previewed({ act, ...props }: PreviewedProps) {
  const { participants } = usePage().session;
  const showName = useShowName();
  // Read once, so that the list does not change under the pointer.
  const { answer: preview, error } = useAnswer('preview', props.choice, []);
  if (!preview) return error ? <Notice>{error}</Notice> : null;

  const working = authorsOf(props.choice).filter((author) =>
    participants.some(
      ({ name, presence }) => name === author && name !== PERSON && presence === 'working',
    ),
  );
  const Form = act === 'commit' ? CommitForm : UndoForm;
  return (
    <>
      <p>
        {t("{0}. Others' lines stay as they are.", countFiles(preview.files.count))}{' '}
        {working.length > 0 && t('{0} is still working.', listOf(working.map(showName)))}
      </p>
      <Form {...props} preview={preview} />
    </>
  );
}
