import { HOUR } from '../../core/base/format';
import type { JsonObject } from '../../core/base/json';
import { repoAround, silentScope } from '../../core/base/repo';
import { WAKE_TEXT, waitToWake } from '../../core/messages/wake';
import type { Caller } from '../../core/state/model/participant';

/** OpenCode does not tell when the person leaves a session, and one that was left should not act. */
const WAKE_WAIT_MS = HOUR;

/** The plugin asks this at the end of a turn, and starts another with the text that it gets. */
export async function waitToWakeOpenCode(
  cwd: string,
  caller: Caller,
  signal: AbortSignal,
): Promise<JsonObject> {
  const repo = repoAround(cwd);
  const isDue = repo && (await waitToWake({ ...silentScope(repo), signal }, caller, WAKE_WAIT_MS));
  return isDue ? { text: WAKE_TEXT } : {};
}
