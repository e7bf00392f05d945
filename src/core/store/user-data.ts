import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Pair's folder in the user's home. Neither a sandboxed agent nor a cloned repo can write it.
 * Hosts strip XDG variables from what they start, so its place depends on the home folder alone.
 */
export function userDataFolder(): string {
  if (process.platform === 'win32') return join(homedir(), 'AppData', 'Local', 'pair');
  return join(homedir(), '.local', 'share', 'pair');
}
