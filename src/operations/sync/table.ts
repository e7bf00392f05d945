export const SYNC_OPERATIONS = {};
