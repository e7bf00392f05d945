import type { Service } from './service';

/** The commands that deal with hosts. */
export const HOST_COMMANDS: Record<string, () => Promise<Service>> = {
  setup: async () => (await import('./setup-command')).setupCommand,
  doctor: async () => (await import('./doctor-command')).doctorCommand,
  hook: async () => (await import('./hook-command')).hookCommand,
};
