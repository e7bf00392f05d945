import { tmpdir } from 'node:os';
import { ExtensionMode } from 'vscode';
import type { Pair } from './pair';

/** An update moves the extension's folder, and the agents' hooks must follow it. */
export function launcherUpkeep(pair: Pair): void {
  const { extensionMode, extensionPath } = pair.context;
  // Hooks must not come to depend on a copy that is only being tried out.
  if (extensionMode !== ExtensionMode.Production || extensionPath.startsWith(tmpdir())) return;
  pair.inBackground(async () => (await import('../hosts/setup/launcher-file')).repointLauncher());
}
