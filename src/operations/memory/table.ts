export const MEMORY_OPERATIONS = {};
