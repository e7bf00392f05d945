import type * as crypto from 'node:crypto';

/** Unique in practice but no secret. Loading node:crypto would slow every CLI call. */
export function randomId(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, '0');
}

/** FNV-1a. It tells contents apart where nobody gains by a collision, and needs no node:crypto. */
export function quickHash(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** In hex. */
export function sha256(content: Uint8Array | string): string {
  return hashOf('sha256', content);
}

function hashOf(algorithm: string, content: Uint8Array | string): string {
  // Loading node:crypto takes some 3 ms, and most commands hash nothing.
  const { createHash, hash } = require('node:crypto') as typeof crypto;
  // `hash` is far quicker for short content, but Node has it only since 20.12.
  return hash?.(algorithm, content) ?? createHash(algorithm).update(content).digest('hex');
}

/** The id that git gives these bytes, in a repository whose ids look like `model`. */
export function objectId(type: 'blob' | 'tree', bytes: Buffer, model: string): string {
  const object = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
  return checksumLike(model, object);
}

/** In hex, by the hash that gave the object id `model`. */
export function checksumLike(model: string, bytes: Buffer): string {
  return hashOf(model.length === 40 ? 'sha1' : 'sha256', bytes);
}

/** The name of some content in the journal: 96 bits of its SHA-256. */
export function idOf(bytes: Buffer | string): string {
  return sha256(bytes).slice(0, 24);
}
