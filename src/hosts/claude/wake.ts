import { PairError } from '../../core/base/errors';
import { SECOND } from '../../core/base/format';
import type { JsonObject } from '../../core/base/json';
import { repoAround, type Scope, silentScope } from '../../core/base/repo';
import { recordFault } from '../../core/guard/health';
import { WAKE_TEXT, waitToWake } from '../../core/messages/wake';
import { PARTICIPANTS_FILE } from '../../core/state/model/files';
import type { Caller } from '../../core/state/model/participant';
import { recordOf } from '../../core/state/participants/identify';
import { readState } from '../../core/state/update';
import { waitFor } from '../../core/store/watch';
import { hookCaller } from '../caller';
import { optionalTextIn, textIn } from '../hook/adapter';
import { senderOf } from '../hook/adapters';
import { HOST_LIMITS } from '../limits';
import { signsOf } from '../signs';
import { isInTerminal } from './hooks';

/** The in-process hook for the same prompt may be this far ahead of a process that has to start. */
const PROMPT_HOOK_LEAD_MS = 10 * SECOND;
const SERVER_DOWN = "Pair's MCP server does not answer. Reconnect it with /mcp.";

/**
 * The background hook that wakes an idle session. Says whether to do so now. It returns at once in
 * a headless run, which would otherwise wait for it.
 */
export async function waitToWakeClaude(
  payload: JsonObject,
  name: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<boolean> {
  if (!isInTerminal(env) || senderOf('claude', payload, env) !== 'claude') return false;
  // A wake would overtake the first prompt, which alone has the user's authority.
  if (env.PAIR_HAS_PROMPT && payload.source === 'startup') return false;
  const repo = repoAround(textIn(payload, 'cwd'));
  if (!repo) return false;
  const caller = await hookCaller(signsOf('claude'), textIn(payload, 'session_id'), name, env);
  const scope = silentScope(repo);
  if (payload.prompt !== undefined && !(await turnBegins(scope, caller))) {
    recordFault(repo.root, 'claude', new PairError('internal', SERVER_DOWN));
    // Without the server's hooks a wake would deliver nothing, and be repeated for ever.
    if (optionalTextIn(payload, 'prompt')?.includes(WAKE_TEXT)) return false;
  }
  return waitToWake(scope, caller, HOST_LIMITS.wakeWaitMs);
}

/**
 * Waits until the MCP server has had this prompt too. One that is still starting will, and the
 * session seems idle until then. One that has died will not.
 */
async function turnBegins(scope: Scope, caller: Caller): Promise<boolean> {
  const since = scope.now() - PROMPT_HOOK_LEAD_MS;
  const options = { files: [PARTICIPANTS_FILE], timeoutMs: PROMPT_HOOK_LEAD_MS, retryMs: SECOND };
  const hasBegun = async () => lastTurnStart(scope, caller) > since || undefined;
  return (await waitFor(scope, options, hasBegun)) ?? false;
}

function lastTurnStart(scope: Scope, caller: Caller): number {
  return recordOf(readState(scope), caller)?.activity?.turns.at(-1)?.start ?? 0;
}
