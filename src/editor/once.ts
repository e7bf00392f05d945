import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { window } from 'vscode';
import { hasErrno } from '../core/base/errors';
import { HOUR } from '../core/base/format';
import { sha256 } from '../core/base/ids';
import type { Pair } from './pair';

/** The window that has the focus gets this much of a head start. */
const HEAD_START_MS = 400;

/** The items that no other window of this editor has taken. Only one can create an item's marker. */
export async function takeForThisWindow<Item>(
  pair: Pair,
  items: Item[],
  keyOf: (item: Item) => string,
): Promise<Item[]> {
  if (items.length === 0) return [];
  if (!window.state.focused) await sleep(HEAD_START_MS);
  const folder = join(pair.context.globalStorageUri.fsPath, 'shown');
  await mkdir(folder, { recursive: true }).catch(() => {});
  pair.inBackground(() => removeOldMarkers(folder));

  const taken: Item[] = [];
  for (const item of items) {
    const marker = join(folder, sha256(keyOf(item)));
    const failure = await writeFile(marker, '', { flag: 'wx' }).catch((error: unknown) => error);
    // Where no marker can be written, showing twice is better than not at all.
    if (!hasErrno(failure, 'EEXIST')) taken.push(item);
  }
  return taken;
}

async function removeOldMarkers(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > HOUR) await rm(join(folder, name), { force: true });
  }
}
