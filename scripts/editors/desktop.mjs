import { join } from 'node:path';
import { CACHE, findProgram, hasDisplay } from './programs.mjs';

const MAC_CODE = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

export function findDesktopEditor() {
  const found = findProgram('code', 'code-insiders', 'codium', 'cursor', MAC_CODE);
  // In a remote terminal, `code` only talks to the window that is already open.
  return hasDisplay() && !found?.includes('remote-cli') ? found : undefined;
}

/** Downloads VS Code once, and gives the path of its executable. */
export async function downloadDesktopEditor() {
  if (!hasDisplay()) throw new Error('desktop VS Code needs a display');
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  return downloadAndUnzipVSCode({ cachePath: join(CACHE, 'vscode') });
}
