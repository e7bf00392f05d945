import { HOOK_SECONDS, hookCommands, hookEntries, inHome, serverEntry } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';
import { cursorHooks } from './hooks';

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
        ...hookEntries(cursorHooks, ({ type, matcher }) => ({
          command: hookCommands('cursor', placement).here,
          // The hook before one of Pair's own tools leaves the session's id for it.
          matcher: type === 'before-tool' ? `${matcher}|MCP:pair_.*` : matcher,
          timeout: HOOK_SECONDS,
        })),
      ],
    },
    {
      id: 'cursor tools',
      inRepo: '.cursor/mcp.json',
      inHome: inHome('.cursor', 'mcp.json'),
      entries: () => [serverEntry('mcpServers')],
    },
  ],
  steps: ['Trust this workspace, and switch on the MCP server "pair" in Cursor\'s settings.'],
};
