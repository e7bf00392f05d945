import { oneLine, safeLines } from '../../core/base/safe-text';
import { UNKNOWN } from '../../core/journal/by-author';
import { useAnswer } from '../hooks';
import { t } from '../l10n';
import { Empty, Notice } from './panel';
import { Sheet } from './sheet';

const MOST_BYTES = 200_000;

interface DiffDialogProps {
  path: string;
  /** Only this author's lines. */
  by?: string;
  onClose(): void;
}

/** The uncommitted changes under a path, where there is no editor to open it in. */
export function DiffDialog({ path, by, onClose }: DiffDialogProps) {
  const { answer, error } = useAnswer('diff', { paths: [path], by, max_bytes: MOST_BYTES }, [
    'git',
  ]);
  const author = by === UNKNOWN ? t('an unknown author') : by && oneLine(by);
  const aside = author && <span class="muted">{t('Only the lines by {0}', author)}</span>;

  return (
    <Sheet title={t('Changes in {0}', path)} aside={aside} onClose={onClose} isWide>
      {error && <Notice>{error}</Notice>}
      {answer?.files.length === 0 && <Empty icon="check">{t('No uncommitted changes.')}</Empty>}
      {answer?.patch && <pre>{patchLines(answer.patch)}</pre>}
      {answer?.isCut && <Notice>{t('The diff is cut here. pair diff prints all of it.')}</Notice>}
    </Sheet>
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
