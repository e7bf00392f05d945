import type { Service } from './service';

export const SERVICES: Record<string, () => Promise<Service>> = {
  setup: async () => (await import('./setup-command')).setupCommand,
  doctor: async () => (await import('./doctor-command')).doctorCommand,
  hook: async () => (await import('./hook-command')).hookCommand,
  ui: async () => (await import('./ui-command')).uiCommand,
  mcp: async () => (await import('./mcp-command')).mcpCommand,
};
