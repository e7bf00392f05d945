import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  HOOK_SECONDS,
  hookCommands,
  hookEntries,
  hooksAreOff,
  inHome,
  serverEntry,
} from '../setup/entries';
import type { HostSetup, Part } from '../setup/wiring';
import { copilotInVsCodeHooks } from './hooks';

/** Only the hook before a call is documented to match the names that payloads use. */
const OWN_TOOL_NAMES = 'bash|powershell|create|edit|str_replace_editor|apply_patch';

const copilotHome = () => process.env.COPILOT_HOME || inHome('.copilot');

/** VS Code reads this file too. `windows` is its name for `powershell`. */
export function copilotHooksPart(): Part {
  return {
    id: 'copilot hooks',
    inRepo: '.github/hooks/pair.json',
    inHome: join(copilotHome(), 'hooks', 'pair.json'),
    entries(placement) {
      const { posix: command, powershell } = hookCommands('copilot', placement);
      const hook = { type: 'command', command, powershell, windows: powershell };
      return [
        { at: ['version'], required: 1 },
        ...hookEntries(copilotInVsCodeHooks, ({ matcher }) => ({
          ...hook,
          matcher: matcher && `${matcher}|${OWN_TOOL_NAMES}`,
          timeout: HOOK_SECONDS,
        })),
      ];
    },
  };
}

export const copilotSetup: HostSetup = {
  title: 'Copilot CLI',
  programs: ['copilot'],
  oldest: { version: '1.0.51', otherwise: 'its hooks are not read, or deliver no messages' },
  traces: () => [join(copilotHome(), 'config.json')],

  parts: (repo) => [
    { ...copilotHooksPart(), isBorrowed: true },
    // Not .mcp.json, from which Claude Code would start a second server.
    {
      id: 'copilot tools',
      inRepo: '.github/mcp.json',
      intolerances: ['comments', 'a byte order mark'],
      isOverridden: existsSync(join(repo.root, '.mcp.json')),
      inHome: join(copilotHome(), 'mcp-config.json'),
      entries: () => [serverEntry('mcpServers')],
    },
  ],

  steps: ['Trust this folder if Copilot CLI asks.'],

  obstacles(repo, read) {
    const inRepo = ['.github/copilot', '.claude'].flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(repo.root, folder, name)),
    );
    return [...inRepo, join(copilotHome(), 'settings.json')]
      .filter((path) => read(path).disableAllHooks === true)
      .map((path) => hooksAreOff('disableAllHooks', path));
  },
};
