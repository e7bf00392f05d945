import { EventEmitter } from 'vscode';

/** The editor has drawn a tree once it asks for no rows for this long. */
const QUIET_MS = 500;
/** A redraw this shortly before a view opens may reach the editor as it does. */
const UNDER_WAY_MS = 2000;

/**
 * When a redraw meets the opening of its view, the editor draws twice at once and leaves rows without
 * their children. So a redraw waits for the opening to end, and one that was under way is repeated.
 */
export class Redraws {
  private readonly changes = new EventEmitter<void>();
  readonly event = this.changes.event;
  private opening: NodeJS.Timeout | undefined;
  private lastRequest = -Infinity;

  request(): void {
    this.lastRequest = performance.now();
    if (!this.opening) this.changes.fire();
  }

  noteOpening(): void {
    const since = performance.now() - UNDER_WAY_MS;
    this.opening ??= setTimeout(() => {
      this.opening = undefined;
      if (this.lastRequest > since) this.request();
    }, QUIET_MS);
  }

  noteDrawing(): void {
    this.opening?.refresh();
  }

  dispose(): void {
    clearTimeout(this.opening);
    this.changes.dispose();
  }
}
