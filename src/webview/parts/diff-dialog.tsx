import { useEffect, useRef } from 'preact/hooks';
import { oneLine, safeLines } from '../../core/text/safe';
import { useAnswer } from '../hooks';
import { t } from '../l10n';
import { IconButton } from './icon';
import { Empty, Notice } from './panel';

const MOST_BYTES = 200_000;

interface DiffDialogProps {
  path: string;
  /** Only this author's lines. */
  by?: string;
  onClose(): void;
}

/** The uncommitted changes under a path, where there is no editor to open it in. */
export function DiffDialog({ path, by, onClose }: DiffDialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { answer, error } = useAnswer('diff', { paths: [path], by, max_bytes: MOST_BYTES }, [
    'git',
  ]);
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} class="diff" aria-label={t('Changes in {0}', path)} onClose={onClose}>
      <header>
        <h2 class="clipped grow">{oneLine(path)}</h2>
        {by !== undefined && (
          <span class="muted">
            {t('Only the lines by {0}', by === 'unknown' ? t('an unknown author') : oneLine(by))}
          </span>
        )}
        <IconButton icon="close" label={t('Close')} onClick={() => dialog.current?.close()} />
      </header>
      {error && <Notice>{error}</Notice>}
      {answer?.files.length === 0 && <Empty icon="check">{t('No uncommitted changes.')}</Empty>}
      {answer?.patch && <pre>{patchLines(answer.patch)}</pre>}
      {answer?.isCut && <Notice>{t('The diff is cut here. pair diff prints all of it.')}</Notice>}
    </dialog>
  );
}

export function patchLines(patch: string) {
  let isHeader = true;
  return safeLines(patch.replace(/\n$/, '')).map((line, index) => {
    if (line.startsWith('diff ')) isHeader = true;
    if (line.startsWith('@@')) isHeader = false;
    const kind = isHeader ? 'muted' : { '@': 'hunk', '+': 'added', '-': 'removed' }[line[0] ?? ''];
    return (
      <div key={index} class={kind}>
        {line || ' '}
      </div>
    );
  });
}
