import { oneLine } from '../../core/base/safe-text';
import { useAnswer } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { Empty, Panel } from '../parts/panel';
import { Rows } from '../parts/rows';

export function CommitsPanel() {
  const { answer: commits, error } = useAnswer('commits', { limit: 30 }, ['git']);
  return (
    <Panel id="commits" title={t('Commits')} error={error}>
      {commits?.length === 0 && <Empty icon="git-commit">{t('No commits yet.')}</Empty>}
      <Rows items={commits ?? []} first={8}>
        {({ hash, subject, author, date }) => (
          <li key={hash} class="row">
            <code class="muted">{hash.slice(0, 7)}</code>
            <span class="clipped" title={oneLine(subject)}>
              {oneLine(subject)}
            </span>
            <span class="muted clipped grow">{oneLine(author)}</span>
            <Age of={date} />
          </li>
        )}
      </Rows>
    </Panel>
  );
}
