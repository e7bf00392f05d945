import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { l10n, workspace } from 'vscode';
import { randomId } from '../core/base/ids';
import type { Pair } from './pair';
import { shimsFor } from './shims';

/** Puts `pair` on the PATH of the editor's terminals, run by the editor's own Node. */
export function terminalPath(pair: Pair): void {
  const { environmentVariableCollection: variables, globalStorageUri } = pair.context;
  // This folder outlives an update, so that terminals which stay open go on working.
  const folder = join(globalStorageUri.fsPath, 'bin');

  async function apply(): Promise<void> {
    if (!isOnTerminalPath()) return variables.clear();
    variables.description = l10n.t('Adds the pair command');
    // A login shell resets PATH, and only shell integration comes after that.
    variables.prepend('PATH', folder + delimiter, {
      applyAtProcessCreation: true,
      applyAtShellIntegration: true,
    });
    await mkdir(folder, { recursive: true });
    for (const [name, text] of Object.entries(shimsFor(process.execPath, pair.cliPath))) {
      await writeIfDifferent(join(folder, name), text);
    }
  }

  pair.inBackground(apply);
  pair.own(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('pair.terminal')) pair.inBackground(apply);
    }),
  );
}

export function isOnTerminalPath(): boolean {
  return workspace.getConfiguration('pair').get('terminal.addToPath', true);
}

/** By a rename, since a terminal of another window may be running the file. */
async function writeIfDifferent(path: string, text: string): Promise<void> {
  if ((await readFile(path, 'utf8').catch(() => undefined)) === text) return;
  const staged = `${path}.${randomId()}`;
  await writeFile(staged, text, { mode: 0o755 });
  await rename(staged, path);
}
