import { inHome, serverEntry } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';

/** Its hooks are not wired: the descriptions of them disagree. */
export const antigravitySetup: HostSetup = {
  title: 'Antigravity',
  isFromDocs: true,
  programs: ['antigravity', 'agy'],
  traces: () => [inHome('.gemini', 'antigravity')],
  parts: () => [
    {
      id: 'antigravity tools',
      inRepo: '.agents/mcp_config.json',
      entries: () => [serverEntry('mcpServers')],
    },
  ],
  steps: ['Ask its agents to claim files before they edit. It gets the tools, but no guard.'],
};
