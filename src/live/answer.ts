import { PairError, toPairError } from '../core/base/errors';
import type { Repo } from '../core/base/repo';
import type { Caller } from '../core/state/model/participant';
import { createContext } from '../operations/context';
import type { Context } from '../operations/operation';
import { perform } from '../operations/perform';
import { type InputOf, loadOperation } from '../operations/table';
import {
  ALLOWED_OPERATIONS,
  type AllowedOperation,
  type Reply,
  type Request,
  type RequestName,
} from '../webview/protocol';
import { QUERIES, type Queries } from './queries';

/** Answers a page's request. With no `caller`, the page can only read. */
export async function answer(request: Request, repo: Repo, caller?: Caller): Promise<Reply> {
  const { id, root, name, input } = request;
  const warnings: string[] = [];
  try {
    if (!isQuery(name) && !ALLOWED_OPERATIONS.includes(name)) {
      throw new PairError('refused', 'A page may not ask for that operation.');
    }
    if (root !== repo.root) {
      throw new PairError('refused', 'The request is for another repository.');
    }
    // A page reads by itself, which must not count as activity that renews anyone's claims.
    const actor = isQuery(name) || (await loadOperation(name)).effect === 'read' ? {} : caller;
    if (!actor) throw new PairError('refused', 'This page is read-only.');

    const context = createContext({ repo, cwd: repo.root }, actor, {
      surface: 'ui',
      warn: (message) => warnings.push(message),
    });
    return { type: 'reply', id, result: await run(name, input, context), warnings };
  } catch (thrown) {
    const {
      code,
      message,
      details: { dependencies },
    } = toPairError(thrown);
    return { type: 'reply', id, error: { code, message, dependencies }, warnings };
  }
}

function isQuery(name: RequestName): name is keyof Queries {
  return Object.hasOwn(QUERIES, name);
}

/** Each query and operation checks its own input. */
function run(name: RequestName, input: unknown, context: Context): Promise<unknown> {
  return isQuery(name)
    ? QUERIES[name](context, input as never)
    : perform(name, input as InputOf<AllowedOperation>, context);
}
