import { resolve } from 'node:path';
import { realPath } from '../repo/paths';
import { bytesOf, statsOf } from './disk';
import type { Change, Effect, Impact } from './effects';
import { SHELL_LIMITS } from './limits';
import { locationOf } from './places';
import {
  type Action,
  type Content,
  type GitStep,
  isResolved,
  type Reading,
  sourcesOf,
} from './reading';
import { Reporter } from './reporter';
import { Budget } from './shell';
import { Transfers } from './transfers';

export type FileAction = Exclude<Action, GitStep>;

type Kind = 'file' | 'folder' | 'none';

/** What an earlier step of the command has left at a location. */
interface Planned {
  kind: Kind;
  content?: Buffer;
  /** The files of which it is a changed copy. */
  madeFrom?: string[];
  effect?: Effect;
}

/** Follows the file commands of one shell command, each on what those before it have left. */
export class FileEffects {
  readonly planned = new Map<string, Planned>();
  readonly budget = new Budget();
  readonly reporter: Reporter;
  private readonly transfers = new Transfers(this);
  private bytesRead = 0;
  private program = '';
  private mayBeSkipped = false;

  constructor(impact: Impact, reading: Reading) {
    this.reporter = new Reporter(impact, reading.cwd);
  }

  follow(step: FileAction & { program: string; mayBeSkipped: boolean }): void {
    this.program = step.program;
    this.mayBeSkipped = step.mayBeSkipped;
    switch (step.kind) {
      case 'write':
        this.redirect(realPath(step.path), step.content, step.isAppend);
        break;
      case 'edit':
        this.edit(step.replacesLink ? locationOf(step.path) : realPath(step.path));
        break;
      case 'touch':
        this.touch(realPath(step.path));
        break;
      case 'make-folder':
        this.makeFolder(realPath(step.path));
        break;
      case 'change-mode':
        this.changeMode(realPath(step.path));
        break;
      case 'remove':
        this.remove(locationOf(step.path), step.isRecursive);
        break;
      default:
        this.transfers.follow(step);
    }
  }

  /** Undefined when they cannot be known. */
  bytes(content: Content): Buffer | undefined {
    if (typeof content === 'string') {
      this.bytesRead += content.length;
      const isKnown = this.bytesRead <= SHELL_LIMITS.allContentBytes && isResolved(content);
      return isKnown ? Buffer.from(content) : undefined;
    }
    if (!('file' in content)) return undefined;
    if (content.file === '/dev/null') return Buffer.alloc(0);
    return isResolved(content.file) ? this.bytesAt(realPath(content.file)) : undefined;
  }

  private bytesAt(location: string): Buffer | undefined {
    const planned = this.planned.get(location);
    if (this.bytesRead > SHELL_LIMITS.allContentBytes) return undefined;
    const bytes = planned ? planned.content : bytesOf(location);
    this.bytesRead += bytes?.length ?? 0;
    return bytes;
  }

  kindAt(location: string): Kind {
    const planned = this.planned.get(location);
    if (planned) return planned.kind;
    const stats = statsOf(location);
    if (!stats) return 'none';
    return stats.isDirectory() ? 'folder' : 'file';
  }

  plan(location: string, planned: Planned): void {
    if (!this.mayBeSkipped) this.planned.set(location, planned);
    else if (planned.kind !== 'none') this.planned.set(location, { kind: planned.kind });
  }

  private redirect(location: string, content: Content, isAppend = false): void {
    const sources = sourcesOf(content)
      .filter(isResolved)
      .map((path) => resolve(path));
    const before = isAppend ? (this.planned.get(location)?.madeFrom ?? []) : [];
    const isCopy = typeof content === 'object' && 'file' in content;
    const [source] = isCopy ? sources.map((path) => realPath(path)) : [];
    // The shell empties the file before the command reads it.
    const bytes = source === location && !isAppend ? Buffer.alloc(0) : this.bytes(content);
    if (!bytes && !isAppend && source && this.isMadeFrom(source, location)) this.edit(location);
    else this.write(location, bytes, isAppend);
    this.budget.spend(before.length / 10);
    const planned = this.planned.get(location);
    if (planned) planned.madeFrom = [...before, ...sources];
  }

  /** `jq … a > tmp && mv tmp a` is an edit in place by other means. */
  isMadeFrom(copy: string, original: string): boolean {
    const sources = this.planned.get(copy)?.madeFrom ?? [];
    return sources.some((path) => statsOf(path) && realPath(path) === original);
  }

  write(location: string, bytes: Buffer | undefined, isAppend = false): void {
    const kind = this.kindAt(location);
    if (kind === 'folder') return;
    const earlier = this.planned.get(location)?.effect;
    let content = bytes;
    if (isAppend && kind === 'file') {
      const start = content && this.bytesAt(location);
      content = content && start && Buffer.concat([start, content]);
    }

    // A file that is deleted and written again, or written in pieces, is judged by its end.
    const completes = isAppend ? earlier?.action === 'overwrite' : earlier?.action === 'discard';
    const action = isAppend && kind === 'file' ? 'edit' : 'overwrite';
    const effect =
      earlier && completes && !this.mayBeSkipped
        ? Object.assign(earlier, { action: 'overwrite', content })
        : this.report(location, false, { action, content });
    this.plan(location, { kind: 'file', content, effect });
  }

  edit(location: string): void {
    if (this.kindAt(location) !== 'file') return;
    this.report(location, false, { action: 'edit' });
    this.plan(location, { kind: 'file' });
  }

  private touch(location: string): void {
    if (this.kindAt(location) === 'none') this.write(location, Buffer.alloc(0));
  }

  private makeFolder(location: string): void {
    if (this.kindAt(location) !== 'none') return;
    this.reporter.state(this.program, location, false);
    this.plan(location, { kind: 'folder' });
  }

  private changeMode(location: string): void {
    if (this.kindAt(location) !== 'file') this.reporter.state(this.program, location, false);
    else this.report(location, false, { action: 'edit', content: this.bytesAt(location) });
  }

  remove(location: string, isRecursive = false): void {
    const kind = this.kindAt(location);
    if (kind === 'none' || (kind === 'folder' && !isRecursive)) return;
    const effect = this.report(location, kind === 'folder', { action: 'discard' });
    this.plan(location, { kind: 'none', effect: kind === 'file' ? effect : undefined });
  }

  report(location: string, isFolder: boolean, change: Change): Effect | undefined {
    return this.reporter.change(this.program, location, isFolder, change);
  }

  noteUnknown(): void {
    this.reporter.impact.unknowns.push(this.program);
  }
}
