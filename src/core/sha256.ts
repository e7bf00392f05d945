import { createHash } from 'node:crypto';

/** In hex. Kept apart from hash.ts, whose callers must not load node:crypto. */
export function sha256(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}
