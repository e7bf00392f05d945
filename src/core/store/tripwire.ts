import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. Network and WSL mounts deliver no events. */
const LOCAL_FILE_SYSTEMS = [
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630,
];
const MOST_FOLDERS = 500;

/**
 * Watches some folders, to tell without a scan that no file in them has changed. That is reliable
 * only on Linux, which queues the event before the write returns. Elsewhere it always reports a
 * change.
 */
export class Tripwire {
  private readonly watchers: FSWatcher[] = [];
  private isTripped = false;

  constructor(folders: string[]) {
    if (process.platform !== 'linux' || folders.length > MOST_FOLDERS) this.trip();
    for (const folder of folders) {
      if (!this.isTripped) this.guard(folder);
    }
  }

  async isIntact(): Promise<boolean> {
    // The event loop reads queued events between two turns.
    await nextTurn();
    await nextTurn();
    return !this.isTripped;
  }

  trip(): void {
    this.isTripped = true;
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private guard(folder: string): void {
    const trip = () => this.trip();
    try {
      if (!LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type)) trip();
      else this.watchers.push(watch(folder, { persistent: false }, trip).on('error', trip));
    } catch {
      trip();
    }
  }
}
