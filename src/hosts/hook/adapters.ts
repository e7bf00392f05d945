import type { JsonObject } from '../../core/base/json';
import { isUnderVsCode } from '../caller';
import type { HostName } from '../signs';
import type { HookAdapter } from './adapter';

export const ADAPTERS: Record<HostName, () => Promise<HookAdapter>> = {
  claude: async () => (await import('../claude/hooks')).claudeHooks,
  codex: async () => (await import('../codex/hooks')).codexHooks,
  gemini: async () => (await import('../gemini/hooks')).geminiHooks,
  copilot: async () => (await import('../copilot/hooks')).copilotHooks,
  vscode: async () => (await import('../vscode/hooks')).vscodeHooks,
  cursor: async () => (await import('../cursor/hooks')).cursorHooks,
  opencode: async () => (await import('../opencode/hooks')).opencodeHooks,
};

/** The host behind a sender, and how to read it. VS Code's agent sends what Copilot CLI does. */
export async function hostBehind(
  sender: HostName,
  env: NodeJS.ProcessEnv,
): Promise<[HostName, HookAdapter]> {
  if (sender !== 'copilot' || !(await isUnderVsCode(env)))
    return [sender, await ADAPTERS[sender]()];
  return ['vscode', (await import('../copilot/hooks')).copilotInVsCodeHooks];
}

/**
 * The host that really sent a payload. Cursor, Copilot and VS Code also load Claude Code's
 * settings, and the last two share one hooks folder.
 */
export function senderOf(wired: HostName, payload: JsonObject, env: NodeJS.ProcessEnv): HostName {
  if ('cursor_version' in payload) return 'cursor';
  const mayBeEither = ['claude', 'copilot', 'vscode'].includes(wired) && 'timestamp' in payload;
  if (!mayBeEither) return wired;
  if (env.COPILOT_HOOK_DIR || env.COPILOT_PROJECT_DIR) return 'copilot';
  const isVsCode =
    wired === 'vscode' ||
    'hookEventName' in payload ||
    /copilot-chat/i.test(String(payload.transcript_path)) ||
    env.VSCODE_ESM_ENTRYPOINT !== undefined;
  return isVsCode ? 'vscode' : 'copilot';
}
