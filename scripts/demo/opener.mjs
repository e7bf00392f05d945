import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installSmallExtension } from '../../test/support/small-extension.mjs';

const OPENED_FILE = 'opened';
const POLL_MS = 200;

async function activate(openedPath) {
  const { commands, Uri, window, workspace } = require('vscode');
  await window.showTextDocument(Uri.joinPath(workspace.workspaceFolders[0].uri, 'src/cart.js'));
  await commands.executeCommand('workbench.view.extension.pair');
  require('node:fs').writeFileSync(openedPath, '');
}

/** Gives the demo's temporary profile an extension that opens Pair's sidebar and the contested file. */
export function installOpener(profile) {
  installSmallExtension(
    join(profile, 'extensions'),
    'opener',
    activate,
    join(profile, OPENED_FILE),
  );
}

/** Resolves when an editor shows the demo, or after `patienceMs` without one. */
export async function untilOpened(profile, patienceMs) {
  for (let waited = 0; waited < patienceMs; waited += POLL_MS) {
    if (existsSync(join(profile, OPENED_FILE))) return;
    await sleep(POLL_MS);
  }
}
