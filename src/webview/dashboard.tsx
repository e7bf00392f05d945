import { useEffect } from 'preact/hooks';
import { PERSON } from '../core/state/model/participant';
import { usePage } from './hooks';
import { t } from './l10n';
import { PANELS } from './panels/table';
import { Icon } from './parts/icon';
import { Notice } from './parts/panel';

/** The browser's layout: every panel, in two columns where they fit. */
export function Dashboard({ isOnline }: { isOnline: boolean }) {
  const { name, root, you, problems } = usePage().session;
  useEffect(() => {
    document.title = `${name} · Pair`;
  }, [name]);
  const column = (place: string) =>
    PANELS.filter((panel) => panel.place === place).map(({ id, Body }) => <Body key={id} />);

  return (
    <div class="dashboard">
      <header class="top">
        <span class="logo" />
        <h1 class="clipped" title={name}>
          {name}
        </h1>
        <span class="muted clipped grow">{root}</span>
        {you !== PERSON && (
          <span class="tag">
            <Icon name={you === undefined ? 'lock' : 'hubot'} />
            <span class="clipped">
              {you === undefined ? t('Read-only') : t('Acting as {0}', you)}
            </span>
          </span>
        )}
        <span class={`connection ${isOnline ? 'online' : 'offline'}`} role="status">
          <Icon name={isOnline ? 'circle-filled' : 'debug-disconnect'} />
          {isOnline ? t('Live') : t('Disconnected')}
        </span>
      </header>
      {!isOnline && (
        <Notice>{t('pair ui has stopped. Run it again, and open its new address.')}</Notice>
      )}
      {problems.map((problem) => (
        <Notice key={problem}>{problem}</Notice>
      ))}
      <main>
        <div class="side">{column('side')}</div>
        <div class="wide">{column('wide')}</div>
      </main>
    </div>
  );
}
