import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { userDataFolder } from './folders';
import { appendLines, readLog } from './log';

// Digests of what the person has said, one a line. A sandboxed agent can read the user's data
// folder, so a signing key there would prove nothing. It cannot write there, so a receipt does.

const receiptsPath = () => join(userDataFolder(), 'receipts.txt');

export function addReceipts(digests: string[]): void {
  mkdirSync(userDataFolder(), { recursive: true, mode: 0o700 });
  appendLines(receiptsPath(), digests);
}

/** Receipts that cannot be read prove nothing, and must hold nothing up. */
export function hasReceipt(digest: string): boolean {
  try {
    return readLog(receiptsPath(), (log) => !log.backwardsContaining(digest).next().done);
  } catch {
    return false;
  }
}
