import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { BoardEvent } from '../core/state/board/event';
import { connect, listen, transport } from './connection';
import { Dashboard } from './dashboard';
import { type Page, PageContext, useNow } from './hooks';
import { setTranslations, t } from './l10n';
import { PANELS } from './panels/table';
import { DiffDialog } from './parts/diff-dialog';
import { Empty } from './parts/panel';
import { placeOf } from './places';
import type { Session } from './protocol';
import { isInEditor } from './transport';

const namedPanels = document.documentElement.dataset.panels?.split(' ') ?? [];

export function App() {
  const [told, setTold] = useState<{ session?: Session }>();
  const [isOnline, setOnline] = useState(true);
  const [composing, setComposing] = useState<{ event?: BoardEvent }>();
  const [diffPath, setDiffPath] = useState<string>();
  const now = useNow();

  useLayoutEffect(() => {
    let root: string | undefined;
    listen((message) => {
      if (message.type === 'translations') setTranslations(message.bundle);
      if (message.type === 'compose') setComposing(message);
      if (message.type !== 'session') return;
      if (message.session?.root !== root) setComposing(undefined);
      root = message.session?.root;
      setTold(message);
    });
    connect(setOnline);
  }, []);

  const session = told?.session;
  const page = useMemo<Page | undefined>(
    () =>
      session && {
        session,
        now,
        looks: new Map(session.looks),
        composing,
        compose: (event) => setComposing({ event }),
        open(path, line) {
          if (isInEditor) transport.send({ type: 'open', root: session.root, path, line });
          else setDiffPath(placeOf(path).path);
        },
      },
    [session, now, composing],
  );

  if (!told) return null;
  if (!page) return <Empty icon="repo">{t('Open a git repository to use Pair.')}</Empty>;
  return (
    <PageContext.Provider key={page.session.root} value={page}>
      {isInEditor ? (
        PANELS.filter(({ id }) => namedPanels.includes(id)).map(({ id, Body }) => <Body key={id} />)
      ) : (
        <Dashboard isOnline={isOnline} />
      )}
      {diffPath !== undefined && (
        <DiffDialog path={diffPath} onClose={() => setDiffPath(undefined)} />
      )}
    </PageContext.Provider>
  );
}
