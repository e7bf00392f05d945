/** What the panels for decisions, tasks and memory may ask for. */
export const TEAM_OPERATIONS = [
  'decide',
  'task list',
  'task show',
  'task diff',
  'task archive',
  'task clear',
  'memory search',
  'memory get',
] as const;
