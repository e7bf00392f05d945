/** The operations on one author's uncommitted work. */
export const WORK_OPERATIONS = {
  commit: async () => (await import('./commit')).commit,
  undo: async () => (await import('./undo')).undo,
  restore: async () => (await import('./restore')).restore,
  who: async () => (await import('./who')).who,
  history: async () => (await import('./history')).history,
  check: async () => (await import('./check')).check,
  assign: async () => (await import('./assign')).assign,
};
