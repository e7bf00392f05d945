import type { Service } from './service';

export const SERVICES: Record<string, () => Promise<Service>> = {
  mcp: async () => (await import('./mcp-command')).mcpCommand,
};
