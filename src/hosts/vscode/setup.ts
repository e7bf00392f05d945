import { copilotHooksPart } from '../copilot/setup';
import { inHome, serverEntry } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';

export const vscodeSetup: HostSetup = {
  title: "VS Code's agent",
  isFromDocs: true,
  programs: ['code', 'code-insiders'],
  traces: () => [inHome('.vscode'), inHome('.vscode-insiders'), inHome('.vscode-server')],
  parts: () => [
    { ...copilotHooksPart(), isBorrowed: true },
    {
      id: 'vscode tools',
      inRepo: '.vscode/mcp.json',
      isOptional: true,
      entries: () => [serverEntry('servers', { type: 'stdio' })],
    },
  ],
  steps: ['Trust this workspace, and the MCP server "pair" when VS Code asks.'],
};
