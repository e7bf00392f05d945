import { safeLines } from '../../core/base/safe-text';
import { useAnswer } from '../hooks';
import { t } from '../l10n';
import { listOf } from '../phrases';
import { authorsOf } from '../work/choice';
import { Empty, Notice } from './panel';
import { useShowName } from './participant';
import { Sheet } from './sheet';

const MOST_BYTES = 200_000;

interface DiffDialogProps {
  /** Absent for every file. */
  path?: string;
  /** Only these authors' lines, and only those of this turn. */
  by?: string;
  turn?: string;
  onClose(): void;
}

/** Uncommitted changes, where there is no editor to open them in. */
export function DiffDialog({ path, by, turn, onClose }: DiffDialogProps) {
  const input = { paths: path === undefined ? [] : [path], by, turn, max_bytes: MOST_BYTES };
  const { answer, error } = useAnswer('diff', input, ['git']);
  const showName = useShowName();
  const who = by ? listOf(authorsOf({ by }).map(showName)) : '';
  const whose = turn ? t('Turn {0} by {1}', turn, who) : t('Only the lines by {0}', who);
  const aside = who && path && <span class="muted clipped">{whose}</span>;

  return (
    <Sheet
      title={path === undefined ? whose : t('Changes in {0}', path)}
      aside={aside}
      onClose={onClose}
      isWide
    >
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
