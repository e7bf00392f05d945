import { waitToWake } from '../../core/delivery/wake';
import { scopeFor } from '../../core/guard/checkouts';
import type { JsonObject } from '../../core/json';
import { repoAround } from '../../core/repo/find';
import { hookCaller } from '../caller';
import { senderOf } from '../hook/adapters';
import { textIn } from '../hook/fields';
import { HOST_LIMITS } from '../limits';
import { signsOf } from '../signs';
import { isInTerminal } from './hooks';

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
  const repo = repoAround(textIn(payload, 'cwd'));
  if (!repo) return false;
  const caller = await hookCaller(signsOf('claude'), textIn(payload, 'session_id'), name, env);
  return waitToWake(scopeFor(repo), caller, HOST_LIMITS.wakeWaitMs);
}
