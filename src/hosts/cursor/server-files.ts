import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '../../core/store/files';

export const SERVERS_FILE = '.cursor/mcp.json';

/** Whether Cursor starts Pair's server by itself. The extension must then not offer a second. */
export function hasServerInFile(root: string): boolean {
  return [root, homedir()].some((folder) => {
    try {
      return /"pair"\s*:\s*\{/.test(readText(join(folder, SERVERS_FILE)) ?? '');
    } catch {
      return false;
    }
  });
}
