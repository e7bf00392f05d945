import { setTimeout as sleep } from 'node:timers/promises';
import { type TreeItem, TreeItemCollapsibleState } from 'vscode';

const LONGEST_STEP_MS = 1000;
const POLL_MS = 20;

/**
 * Follows the editor as it asks for a tree, level by level. It loses rows when a redraw comes in
 * between, and on a busy machine also without one. So a redraw waits, and a drawing that breaks off
 * is done again.
 */
export class Drawing<Row extends { item: TreeItem }> {
  private readonly redraw: () => void;
  /** The unfolded rows whose children the editor has yet to get. Undefined is the top level. */
  private readonly awaited = new Set<Row | undefined>();
  /** The ids of the rows that the person has folded, which the editor does not ask about. */
  private readonly folded = new Set<string | undefined>();
  private timer: NodeJS.Timeout | undefined;
  private isRetry = false;

  constructor(redraw: () => void) {
    this.redraw = redraw;
  }

  async follow(parent: Row | undefined, reading: Promise<Row[]>): Promise<Row[]> {
    if (!parent) this.awaited.clear();
    this.awaited.add(parent);
    clearTimeout(this.timer);
    const rows = await reading;
    this.awaited.delete(parent);
    for (const row of rows) {
      const { id, collapsibleState } = row.item;
      if (collapsibleState === TreeItemCollapsibleState.Expanded && !this.folded.has(id))
        this.awaited.add(row);
    }
    clearTimeout(this.timer);
    if (this.awaited.size > 0) this.timer = setTimeout(() => this.giveUp(), LONGEST_STEP_MS);
    else this.isRetry = false;
    return rows;
  }

  setFolded({ item }: Row, isFolded: boolean): void {
    if (isFolded) this.folded.add(item.id);
    else this.folded.delete(item.id);
  }

  async finished(): Promise<void> {
    while (this.awaited.size > 0) await sleep(POLL_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.awaited.clear();
  }

  private giveUp(): void {
    this.awaited.clear();
    if (!this.isRetry) this.redraw();
    this.isRetry = true;
  }
}
