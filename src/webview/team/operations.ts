/** What the panels for decisions, tasks and memory may ask for. */
export const TEAM_OPERATIONS = [] as const;
