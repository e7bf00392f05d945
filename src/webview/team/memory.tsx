import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { useAnswer, useSettled } from '../hooks';
import { t } from '../l10n';
import { Notice, Panel } from '../parts/panel';
import { SearchField } from '../parts/search-field';
import { plainText } from '../plain-text';
import { EntrySheet } from './entry-sheet';
import { MarkIcon } from './mark-icon';
import { kindWords } from './memory-words';

export function MemoryPanel() {
  const [typed, setTyped] = useState('');
  const query = useSettled(typed);
  const [shown, setShown] = useState<string>();

  return (
    <Panel
      id="memory"
      title={t('Memory')}
      aside={<SearchField label={t('Search memory')} value={typed} onInput={setTyped} />}
    >
      {query !== '' && <Hits query={query} onOpen={setShown} />}
      {shown !== undefined && (
        <EntrySheet id={shown} onOpen={setShown} onClose={() => setShown(undefined)} />
      )}
    </Panel>
  );
}

function Hits({ query, onOpen }: { query: string; onOpen(id: string): void }) {
  const { answer: hits, error } = useAnswer('memory search', { query, typing: true }, []);
  if (error) return <Notice>{error}</Notice>;
  if (!hits?.length)
    return <p class="row muted">{hits ? t('Nothing matches.') : t('Searching…')}</p>;
  return (
    <ul class="rows">
      {hits.map(({ id, title, kind, snippet }) => (
        <li key={id}>
          <button type="button" class="item" onClick={() => onOpen(id)}>
            <MarkIcon icon={kindWords(kind).icon} />
            <span class="lines">
              <span class="clipped">{oneLine(title)}</span>
              <span class="muted clipped">
                {oneLine(plainText(snippet)) || kindWords(kind).one}
              </span>
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
