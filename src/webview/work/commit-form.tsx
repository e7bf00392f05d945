import { useEffect, useRef, useState } from 'preact/hooks';
import { request } from '../connection';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { DiffDialog } from '../parts/diff-dialog';
import { Rows } from '../parts/rows';
import { type FormProps, useAttempt } from './attempt';
import { confirmedChoice, describeTimed, timedOptions, timedTitle, WHOLE_TREE } from './choice';
import { Failure } from './failure';

interface CommitFormProps extends FormProps {
  message: string;
  setMessage(message: string): void;
}

export function CommitForm(props: CommitFormProps) {
  const { choice, preview, message, setMessage, onChoose, onDone } = props;
  const { root } = usePage().session;
  const { isBusy, error, attempt } = useAttempt();
  const [ticked, setTicked] = useState<string[]>([]);
  const [opened, setOpened] = useState<string>();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const options = timedOptions(preview.timed);
  const input = confirmedChoice(choice, preview.timed, ticked);
  const isReady = input !== undefined && message.trim() !== '' && !isBusy;
  const toggle = (path: string) =>
    setTicked(ticked.includes(path) ? ticked.filter((each) => each !== path) : [...ticked, path]);

  function commit(anyway?: boolean): void {
    if (!isReady) return;
    attempt(() => request(root, 'commit', { ...input, message, anyway }).then(onDone));
  }

  return (
    <>
      <textarea
        ref={field}
        class="field"
        rows={3}
        value={message}
        placeholder={t('Commit message')}
        aria-label={t('Commit message')}
        onInput={({ currentTarget }) => setMessage(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === 'Enter' && (ctrlKey || metaKey) && commit()
        }
      />
      {options.length > 0 && (
        <section aria-label={timedTitle()}>
          <h3>{timedTitle()}</h3>
          <p class="muted">
            {describeTimed()}{' '}
            <button
              type="button"
              class="link"
              onClick={() => setTicked(options.map(({ path }) => path))}
            >
              {t('Tick all')}
            </button>
          </p>
          <Rows items={options} first={8}>
            {({ path, label }) => (
              <li key={path} class="row">
                <label class="clipped grow" title={label}>
                  <input
                    type="checkbox"
                    checked={ticked.includes(path) || ticked.includes(WHOLE_TREE)}
                    disabled={path !== WHOLE_TREE && ticked.includes(WHOLE_TREE)}
                    onChange={() => toggle(path)}
                  />{' '}
                  {label}
                </label>
                <button type="button" class="link" onClick={() => setOpened(path)}>
                  {t('Diff')}
                </button>
              </li>
            )}
          </Rows>
        </section>
      )}
      {error && (
        <Failure
          error={error}
          choice={choice}
          onChoose={onChoose}
          act="commit"
          onAnyway={() => commit(true)}
        />
      )}
      <div class="buttons">
        <button type="button" class="choice primary" disabled={!isReady} onClick={() => commit()}>
          {t('Commit')}
        </button>
      </div>
      {opened && <DiffDialog {...choice} path={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
