import { createHash } from 'node:crypto';

/** 96 bits of SHA-256. */
export function idOf(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 24);
}
