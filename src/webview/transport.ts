import { t } from './l10n';
import type { FromPage, Reply, Request, ToPage } from './protocol';

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

/** All that differs between the editor and a browser. */
export interface Transport {
  start(receive: (message: ToPage) => void, setOnline: (isOnline: boolean) => void): void;
  send(message: FromPage): void;
  /** What was kept under a key outlives the page. */
  kept(key: string): unknown;
  keep(key: string, value: unknown): void;
}

export const isInEditor = document.documentElement.dataset.host === 'editor';

export function createTransport(): Transport {
  return isInEditor ? editorTransport() : browserTransport();
}

function editorTransport(): Transport {
  const editor = acquireVsCodeApi();
  return {
    start(receive) {
      addEventListener(
        'message',
        ({ data, origin }) => origin === location.origin && receive(data),
      );
      editor.postMessage({ type: 'ready' });
    },
    send: (message) => editor.postMessage(message),
    kept: (key) => editor.getState()?.[key],
    keep: (key, value) => editor.setState({ ...editor.getState(), [key]: value }),
  };
}

function browserTransport(): Transport {
  const base = `/${location.pathname.split('/')[1]}`;
  let deliver = (_message: ToPage) => {};

  async function post(request: Request): Promise<Reply> {
    let error: Reply['error'] = {
      code: 'timeout',
      message: t('The dashboard cannot be reached. Is pair ui still running?'),
    };
    try {
      const body = JSON.stringify(request);
      const response = await fetch(`${base}/request`, { method: 'POST', body });
      if (response.ok) return await response.json();
      error = { code: 'refused', message: await response.text() };
    } catch {}
    return { type: 'reply', id: request.id, error, warnings: [] };
  }

  return {
    start(receive, setOnline) {
      deliver = receive;
      let stream: EventSource | undefined;
      // A browser allows six connections to a host, and a hidden tab needs no git status.
      const listenWhileVisible = () => {
        stream?.close();
        if (document.hidden) return;
        stream = new EventSource(`${base}/events`);
        stream.onmessage = ({ data }) => receive(JSON.parse(data));
        stream.onerror = () => setOnline(false);
        stream.onopen = () => {
          setOnline(true);
          for (const topic of ['board', 'git'] as const) receive({ type: 'changed', topic });
        };
      };
      document.addEventListener('visibilitychange', listenWhileVisible);
      listenWhileVisible();
    },
    send(message) {
      if (message.type === 'request') void post(message).then(deliver);
    },
    kept: (key) => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
    keep: (key, value) => sessionStorage.setItem(key, JSON.stringify(value)),
  };
}
