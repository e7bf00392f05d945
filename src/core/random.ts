/** Unique in practice but no secret. Loading node:crypto would slow every CLI call. */
export function randomId(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, '0');
}
