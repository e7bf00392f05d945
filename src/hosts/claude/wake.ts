import { WAKE_TEXT, waitToWake } from '../../core/delivery/wake';
import { PairError } from '../../core/errors';
import { scopeFor } from '../../core/guard/checkouts';
import type { JsonObject } from '../../core/json';
import { PARTICIPANTS_FILE } from '../../core/participants/file';
import { nameOf, participantNamed } from '../../core/participants/identify';
import type { Caller } from '../../core/participants/participant';
import { repoAround } from '../../core/repo/find';
import type { Scope } from '../../core/scope';
import { readState } from '../../core/state/update';
import { SECOND } from '../../core/text/format';
import { waitFor } from '../../core/wait';
import { hookCaller } from '../caller';
import { senderOf } from '../hook/adapters';
import { optionalTextIn, textIn } from '../hook/fields';
import { HOST_LIMITS } from '../limits';
import { signsOf } from '../signs';
import { isInTerminal } from './hooks';

/** The in-process hook for the same prompt may be this far ahead of a process that has to start. */
const PROMPT_HOOK_LEAD_MS = 10 * SECOND;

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
  const scope = scopeFor(repo);
  const started = scope.now();
  if (payload.prompt !== undefined) await firstTurn(scope, caller);
  if (!(await waitToWake(scope, caller, HOST_LIMITS.wakeWaitMs))) return false;

  // With the MCP server down, a wake delivers nothing, and would be repeated for ever.
  const followsWake = optionalTextIn(payload, 'prompt')?.includes(WAKE_TEXT);
  if (!followsWake || lastTurnStart(scope, caller) > started - PROMPT_HOOK_LEAD_MS) return true;
  throw new PairError('internal', "Pair's MCP server does not answer. Reconnect it with /mcp.");
}

/** While the MCP server is still starting, a session that has its first prompt seems idle. */
async function firstTurn(scope: Scope, caller: Caller): Promise<void> {
  const options = { files: [PARTICIPANTS_FILE], timeoutMs: PROMPT_HOOK_LEAD_MS, retryMs: SECOND };
  await waitFor(scope, options, async () => lastTurnStart(scope, caller) > 0 || undefined);
}

function lastTurnStart(scope: Scope, caller: Caller): number {
  const state = readState(scope);
  return participantNamed(state, nameOf(state, caller))?.activity?.turns.at(-1)?.start ?? 0;
}
