import { SECOND } from '../core/base/format';
import { MB } from '../core/base/limits';
import type { Caller } from '../core/state/model/participant';

export const HOST_LIMITS = {
  /** What a host sends to one hook. Past it, the call goes through and a fault is recorded. */
  hookPayloadBytes: 64 * MB,
  settingsFileBytes: 4 * MB,
  /** How long after its last prompt an idle session can still be woken: a week. */
  wakeWaitMs: 7 * 24 * 60 * 60 * 1000,
} as const;

/** A little under each host's default limit on one MCP call. */
const TOOL_SECONDS: Record<string, number> = { claude: 600, codex: 290, gemini: 590 };
/** The MCP SDK's clients give up after 60 s. */
const OTHER_TOOL_SECONDS = 55;
/** Claude Code ends a shell command after two minutes by default. */
const SHELL_SECONDS = 110;

/** How long a call may block before the caller's host gives up on it. */
export function patienceMs(caller: Caller, surface: 'cli' | 'tool'): number {
  if (surface === 'cli') return SHELL_SECONDS * SECOND;
  return (TOOL_SECONDS[caller.session?.host ?? ''] ?? OTHER_TOOL_SECONDS) * SECOND;
}
