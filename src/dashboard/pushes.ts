import type { ServerResponse } from 'node:http';
import type { Watcher } from '../core/store/watch';
import type { LiveRepo } from '../live/live-repo';
import type { ToPage } from '../webview/protocol';
import { watchWorkingTree } from './working-tree';

/** Gives a handler that streams changes to a page. The working tree is watched while one listens. */
export function createPushes(live: LiveRepo, you: string | undefined) {
  const pages = new Set<ServerResponse>();
  let workingTree: Watcher | undefined;

  const session = (): ToPage => ({ type: 'session', session: live.sessionFor(you) });
  const send = (message: ToPage, to: Iterable<ServerResponse> = pages) => {
    for (const page of to) page.write(`data: ${JSON.stringify(message)}\n\n`);
  };
  live.onChange((topic) => {
    if (topic === 'state') send(session());
    send({ type: 'changed', topic });
  });

  return (page: ServerResponse): void => {
    workingTree ??= watchWorkingTree(live.repo, () => send({ type: 'changed', topic: 'git' }));
    page.writeHead(200, { 'Content-Type': 'text/event-stream' });
    pages.add(page);
    send(session(), [page]);
    page.on('close', () => {
      pages.delete(page);
      if (pages.size > 0) return;
      workingTree?.close();
      workingTree = undefined;
    });
  };
}
