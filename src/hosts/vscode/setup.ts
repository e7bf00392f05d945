import { copilotHooksPart } from '../copilot/setup';
import { inHome } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';

export const vscodeSetup: HostSetup = {
  title: "VS Code's agent",
  isFromDocs: true,
  programs: ['code', 'code-insiders'],
  traces: () => [inHome('.vscode'), inHome('.vscode-insiders'), inHome('.vscode-server')],
  // The extension gives it the MCP server through the editor's API.
  parts: () => [{ ...copilotHooksPart(), isBorrowed: true }],
  steps: ['Trust this workspace.'],
};
