export const MEMORY_OPERATIONS = {
  'memory search': async () => (await import('./search')).search,
  'memory get': async () => (await import('./get')).get,
  'memory add': async () => (await import('./add')).add,
  'memory edit': async () => (await import('./edit')).edit,
  'memory import': async () => (await import('./import')).importNotes,
  'memory tidy': async () => (await import('./tidy')).tidy,
  'memory restore': async () => (await import('./restore')).restore,
  'memory index': async () => (await import('./indexing')).index,
};
