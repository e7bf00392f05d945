import type { ServerResponse } from 'node:http';
import type { Watcher } from '../core/store/watch';
import { watchChecks } from '../live/checks';
import { coalesced } from '../live/coalesced';
import type { LiveRepo } from '../live/live-repo';
import { watchWorkingTree } from '../live/working-tree';
import type { ToPage } from '../webview/protocol';

const SETTLE_MS = 100;

/** Gives a handler that streams changes to a page. The working tree is watched while one listens. */
export function createPushes(live: LiveRepo, you: string | undefined) {
  const pages = new Set<ServerResponse>();
  let watchers: Watcher[] | undefined;

  const session = (): ToPage => ({ type: 'session', session: live.sessionFor(you) });
  const send = (message: ToPage, to: Iterable<ServerResponse> = pages) => {
    for (const page of to) page.write(`data: ${JSON.stringify(message)}\n\n`);
  };
  live.onChange((topic) => {
    if (topic === 'state') send(session());
    send({ type: 'changed', topic });
  });

  const announceGit = coalesced(async () => send({ type: 'changed', topic: 'git' }), SETTLE_MS);

  return (page: ServerResponse, bundle: Record<string, string>): void => {
    watchers ??= [
      watchWorkingTree(live.repo, announceGit),
      watchChecks(live.repo, () => send({ type: 'changed', topic: 'work' })),
    ];
    page.writeHead(200, { 'Content-Type': 'text/event-stream' });
    pages.add(page);
    send({ type: 'translations', bundle }, [page]);
    send(session(), [page]);
    page.on('close', () => {
      pages.delete(page);
      if (pages.size > 0) return;
      for (const watcher of watchers ?? []) watcher.close();
      watchers = undefined;
    });
  };
}
