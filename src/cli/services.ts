import { HOST_COMMANDS } from './host-commands';
import type { Service } from './service';

export const SERVICES: Record<string, () => Promise<Service>> = {
  ...HOST_COMMANDS,
  ui: async () => (await import('./ui-command')).uiCommand,
  mcp: async () => (await import('./mcp-command')).mcpCommand,
};
