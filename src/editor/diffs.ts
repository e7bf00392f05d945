import { posix } from 'node:path';
import { commands, l10n, type Uri, window } from 'vscode';
import { LIVE_LIMITS } from '../live/limits';
import { committedUri } from './committed-files';

/** A side that is absent has no file. */
export type Sides = [file: Uri, before?: Uri, after?: Uri];

interface Titles {
  one(name: string): string;
  many: string;
}

/** Opens the native diff, or the multi-file diff. `total` counts files that are not given too. */
export async function openDiffs(files: Sides[], titles: Titles, total = files.length) {
  const [first] = files;
  if (!first) return;
  if (total === 1) {
    const [file, before = committedUri(file), after = committedUri(file)] = first;
    const title = titles.one(posix.basename(file.path));
    return void (await commands.executeCommand('vscode.diff', before, after, title));
  }
  // The editor loads both sides of every file before it shows any.
  const shown = files.slice(0, LIVE_LIMITS.comparedFiles);
  if (shown.length < total) {
    void window.showWarningMessage(
      l10n.t(
        'Only the first {0} of {1} files are shown. Choose a folder for more.',
        shown.length,
        total,
      ),
    );
  }
  await commands.executeCommand('vscode.changes', titles.many, shown);
}
