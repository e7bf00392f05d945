import { HOOK_SECONDS, hookCommands, hookEntries, inHome, serverEntry } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';
import { cursorHooks } from './hooks';
import { SERVERS_FILE } from './server-files';

export const cursorSetup: HostSetup = {
  title: 'Cursor',
  isFromDocs: true,
  programs: ['cursor', 'cursor-agent'],
  traces: () => [inHome('.cursor')],
  parts: () => [
    {
      id: 'cursor hooks',
      inRepo: '.cursor/hooks.json',
      inHome: inHome('.cursor', 'hooks.json'),
      entries: (placement) => [
        { at: ['version'], required: 1 },
        ...hookEntries(cursorHooks, ({ matcher }) => ({
          command: hookCommands('cursor', placement).here,
          matcher,
          timeout: HOOK_SECONDS,
        })),
      ],
    },
    {
      id: 'cursor tools',
      inRepo: SERVERS_FILE,
      inHome: inHome(SERVERS_FILE),
      entries: () => [serverEntry('mcpServers')],
    },
  ],
  steps: ['Trust this workspace, and switch on the MCP server "pair" in Cursor\'s settings.'],
};
