export const SYNC_OPERATIONS = {
  sync: async () => (await import('./once')).once,
  'sync on': async () => (await import('./on')).on,
  'sync off': async () => (await import('./off')).off,
  'sync status': async () => (await import('./status')).status,
};
