import type { Pair } from './pair';

/** An update moves the extension's folder, and the agents' hooks must follow it. */
export function launcherUpkeep(pair: Pair): void {
  pair.inBackground(async () => (await import('../hosts/setup/launcher-file')).repointLauncher());
}
