import type { Feature } from '../pair';

/** Decisions, tasks, memory and sync. */
export const TEAM_FEATURES: Feature[] = [];
