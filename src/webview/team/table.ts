import type { PanelDefinition } from '../panels/definition';

/** What waits for the person comes before everything else. */
export const URGENT_PANELS: PanelDefinition[] = [];

export const TEAM_PANELS: PanelDefinition[] = [];
