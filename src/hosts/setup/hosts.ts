import { existsSync } from 'node:fs';
import { antigravitySetup } from '../antigravity/setup';
import { claudeSetup } from '../claude/setup';
import { codexSetup } from '../codex/setup';
import { copilotSetup } from '../copilot/setup';
import { cursorSetup } from '../cursor/setup';
import { geminiSetup } from '../gemini/setup';
import { findOnPath } from '../launcher';
import { opencodeSetup } from '../opencode/setup';
import type { SetupName } from '../signs';
import { vscodeSetup } from '../vscode/setup';
import type { HostSetup } from './wiring';

export const SETUPS: Record<SetupName, HostSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  copilot: copilotSetup,
  vscode: vscodeSetup,
  cursor: cursorSetup,
  opencode: opencodeSetup,
  antigravity: antigravitySetup,
};

export function isInstalled(name: SetupName): boolean {
  const { programs, traces } = SETUPS[name];
  return (
    programs.some((program) => findOnPath(program, process.env.PATH)) ||
    traces().some((path) => existsSync(path))
  );
}
