import { sha256 } from '../sha256';

/** 96 bits of SHA-256. */
export function idOf(bytes: Buffer | string): string {
  return sha256(bytes).slice(0, 24);
}
