import { Fragment } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { usePage } from '../hooks';
import { t } from '../l10n';

export function PathLink({ path, onOpen }: { path: string; onOpen?(): void }) {
  const { open } = usePage();
  const shown = oneLine(path);
  return (
    <button
      type="button"
      class="link path clipped"
      title={shown}
      onClick={onOpen ?? (() => open(path))}
    >
      <bdi dir="ltr">{shown}</bdi>
    </button>
  );
}

const MOST_UNFOLDED = 3;

/** Paths in a sentence. A long list is folded. */
export function PathList({ paths }: { paths: string[] }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const shown =
    isUnfolded || paths.length <= MOST_UNFOLDED + 1 ? paths : paths.slice(0, MOST_UNFOLDED);
  return (
    <>
      {shown.map((path, index) => (
        <Fragment key={path}>
          {index > 0 && t(', ')}
          <PathLink path={path} />
        </Fragment>
      ))}
      {shown.length < paths.length && (
        <>
          {' '}
          <button type="button" class="link" onClick={() => setUnfolded(true)}>
            {t('and {0} more', paths.length - shown.length)}
          </button>
        </>
      )}
    </>
  );
}
