import { PairError, toPairError } from '../core/base/errors';
import type { Repo } from '../core/base/repo';
import type { Caller } from '../core/state/model/participant';
import { createContext } from '../operations/context';
import { perform } from '../operations/perform';
import { loadOperation } from '../operations/table';
import { ALLOWED_OPERATIONS, type Reply, type Request } from '../webview/protocol';

/** Answers a page's request. With no `caller`, the page can only read. */
export async function answer(request: Request, repo: Repo, caller?: Caller): Promise<Reply> {
  const { id, root, name, input } = request;
  const warnings: string[] = [];
  try {
    if (!ALLOWED_OPERATIONS.includes(name)) {
      throw new PairError('refused', 'A page may not ask for that operation.');
    }
    if (root !== repo.root) {
      throw new PairError('refused', 'The request is for another repository.');
    }
    // A page reads by itself, which must not count as activity that renews anyone's claims.
    const actor = (await loadOperation(name)).effect === 'read' ? {} : caller;
    if (!actor) throw new PairError('refused', 'This page is read-only.');

    const context = createContext({ repo, cwd: repo.root }, actor, {
      surface: 'ui',
      warn: (message) => warnings.push(message),
    });
    return { type: 'reply', id, result: await perform(name, input, context), warnings };
  } catch (thrown) {
    const { code, message } = toPairError(thrown);
    return { type: 'reply', id, error: { code, message }, warnings };
  }
}
