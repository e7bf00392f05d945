import { EventEmitter } from 'vscode';
import type { Repository } from './repository';

export interface StatusMark {
  /** A codicon's name. */
  icon: string;
  /** A line of the tooltip. */
  text: string;
  isProblem?: boolean;
}

/** What other features add to the one status bar item. */
export class StatusMarks {
  private readonly marks = new WeakMap<Repository, Map<string, StatusMark | undefined>>();
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  set(key: string, repository: Repository, mark: StatusMark | undefined): void {
    this.marks.set(repository, (this.marks.get(repository) ?? new Map()).set(key, mark));
    this.changes.fire();
  }

  of(repository: Repository): StatusMark[] {
    return [...(this.marks.get(repository)?.values() ?? [])].filter((mark) => mark !== undefined);
  }
}
