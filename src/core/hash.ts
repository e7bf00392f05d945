/** FNV-1a. It tells contents apart where nobody gains by a collision, and needs no node:crypto. */
export function quickHash(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return (hash >>> 0).toString(36);
}
