import { HOST_NAMES } from '../signs';

/** The hosts that can be wired. Antigravity gets the MCP tools alone, and so has no hooks. */
export const SETUP_NAMES = [...HOST_NAMES, 'antigravity'] as const;

export type SetupName = (typeof SETUP_NAMES)[number];
