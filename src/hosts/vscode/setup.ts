import { copilotHooksPart } from '../copilot/setup';
import { inHome } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';

export const vscodeSetup: HostSetup = {
  title: "VS Code's agent",

  programs: ['code', 'code-insiders'],
  oldest: { version: '1.121.0', otherwise: "its agent's terminals are not marked as such" },
  traces: () => [inHome('.vscode'), inHome('.vscode-insiders'), inHome('.vscode-server')],
  // The extension gives it the MCP server through the editor's API.
  parts: () => [copilotHooksPart()],
  steps: ['Trust this workspace.'],
};
