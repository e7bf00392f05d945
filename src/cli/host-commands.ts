import type { Service } from './service';

/** The commands that deal with hosts. */
export const HOST_COMMANDS: Record<string, () => Promise<Service>> = {};
