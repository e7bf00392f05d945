import { tmpdir } from 'node:os';
import { ExtensionMode } from 'vscode';
import { MINUTE } from '../core/base/format';
import type { Pair } from './pair';

/** An update moves the extension's folder, and the agents' hooks must follow it. */
export function launcherUpkeep(pair: Pair): void {
  const { extensionMode, extensionPath } = pair.context;
  const repoint = (onlyIfDead: boolean) =>
    pair.inBackground(async () =>
      (await import('../hosts/setup/launcher-file')).repointLauncher({ onlyIfDead }),
    );
  // A copy that is only being tried out does not take the place of one that works.
  repoint(extensionMode !== ExtensionMode.Production || extensionPath.startsWith(tmpdir()));
  // The copy that it starts may be another editor's, and go at any time.
  const timer = setInterval(() => repoint(true), MINUTE);
  pair.own({ dispose: () => clearInterval(timer) });
}
