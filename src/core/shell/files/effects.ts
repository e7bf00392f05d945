import { isUtf8 } from 'node:buffer';
import { basename, join, resolve } from 'node:path';
import { realPath } from '../../base/paths';
import { listFolder, readSmallFile, statsOf } from '../model/disk';
import type { Effect, EffectKind, Impact } from '../model/effects';
import { SHELL_LIMITS } from '../model/limits';
import { isWithin, locationOf, targetAt } from '../model/places';
import {
  type Action,
  type GitStep,
  isResolved,
  type KnownContent,
  type PairStep,
  type PatchStep,
  type Reading,
  type Rewriter,
  sourcesOf,
  type TransferStep,
  UNRESOLVED,
} from '../model/reading';
import { withinTimeLimit } from '../model/regexp';
import { Budget } from '../model/shell';
import { Reporter } from './reporter';

export type FileAction = Exclude<Action, GitStep | PairStep | PatchStep>;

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
  private readonly tooSlow = new Set<Rewriter>();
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
      case 'edit': {
        const location = step.replacesLink ? locationOf(step.path) : realPath(step.path);
        this.edit(location, step.rewrite && this.rewritten(location, step.rewrite));
        break;
      }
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

  async followPatch(step: PatchStep & { program: string; mayBeSkipped: boolean }): Promise<void> {
    const { filePatchesIn } = await import('./patches');
    const patch = this.bytes(step.patch);
    for (const { name, rewrite } of patch ? filePatchesIn(patch, step.isReverse) : []) {
      const typed =
        step.file ??
        name
          .split('/')
          .slice(step.strip ?? -1)
          .join('/');
      if (isResolved(typed))
        this.follow({ ...step, kind: 'edit', path: resolve(step.folder, typed), rewrite });
    }
  }

  /** What a script makes of the file as the steps so far leave it. */
  rewritten(location: string, rewrite: Rewriter): Buffer | undefined {
    const bytes = this.tooSlow.has(rewrite) ? undefined : this.bytesAt(location);
    if (!bytes) return undefined;
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    try {
      const text = withinTimeLimit(() => rewrite(bytes.toString(encoding)));
      return text === undefined ? undefined : Buffer.from(text, encoding);
    } catch {
      this.tooSlow.add(rewrite);
      return undefined;
    }
  }

  /** Undefined when they cannot be known. */
  bytes(content: KnownContent): Buffer | undefined {
    if (typeof content === 'string') {
      this.bytesRead += content.length;
      const isKnown = this.bytesRead <= SHELL_LIMITS.allContentBytes && isResolved(content);
      return isKnown ? Buffer.from(content) : undefined;
    }
    if (!('file' in content)) {
      const {
        rewrite,
        madeFrom: [source = UNRESOLVED],
      } = content;
      return rewrite && isResolved(source) ? this.rewritten(realPath(source), rewrite) : undefined;
    }
    if (content.file === '/dev/null') return Buffer.alloc(0);
    return isResolved(content.file) ? this.bytesAt(realPath(content.file)) : undefined;
  }

  private bytesAt(location: string): Buffer | undefined {
    const planned = this.planned.get(location);
    if (this.bytesRead > SHELL_LIMITS.allContentBytes) return undefined;
    const bytes = planned ? planned.content : readSmallFile(location);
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

  private redirect(location: string, content: KnownContent, isAppend = false): void {
    const sources = sourcesOf(content)
      .filter(isResolved)
      .map((path) => resolve(path));
    const before = isAppend ? (this.planned.get(location)?.madeFrom ?? []) : [];
    const isCopy = typeof content === 'object' && 'file' in content;
    const isOfOneFile = isCopy || (typeof content === 'object' && content.rewrite);
    const [source] = isOfOneFile ? sources.map((path) => realPath(path)) : [];
    // The shell empties the file before the command reads it.
    const bytes = source === location && !isAppend ? Buffer.alloc(0) : this.bytes(content);
    if (!isAppend && source && this.isMadeFrom(source, location)) this.edit(location, bytes);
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

  edit(location: string, content?: Buffer): void {
    if (this.kindAt(location) !== 'file') return;
    // A script that is given many files mostly changes few of them.
    if (content && this.bytesAt(location)?.equals(content)) return;
    this.report(location, false, { action: 'edit', content });
    this.plan(location, { kind: 'file', content });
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

  report(location: string, isFolder: boolean, change: EffectKind): Effect | undefined {
    return this.reporter.change(this.program, location, isFolder, change);
  }

  noteUnknown(): void {
    this.reporter.impact.unknowns.push(this.program);
  }
}

/** Takes copies, moves and links apart into what they do to single files and folders. */
class Transfers {
  private readonly files: FileEffects;
  private readonly copiedFolders: string[] = [];

  constructor(files: FileEffects) {
    this.files = files;
  }

  follow(step: TransferStep): void {
    const { sources, target } = step;
    const isInto =
      step.isIntoTarget ??
      (sources.length > 1 ||
        target.endsWith('/') ||
        this.files.kindAt(realPath(target)) === 'folder');
    const isMissing = this.files.kindAt(realPath(target)) === 'none';
    for (const source of sources) {
      if (!isResolved(source) && (isInto || step.kind === 'move')) {
        this.files.noteUnknown();
        if (isInto) continue;
      }
      const from = this.sourceAt(step, source);
      // `cp -r a b/` makes b itself the copy when there is no b yet.
      const isRenamed = isMissing && sources.length === 1 && this.files.kindAt(from) === 'folder';
      const to = isInto && !isRenamed ? join(realPath(target), basename(source)) : target;
      this.transferOne(step, from, to);
    }
  }

  private sourceAt(step: TransferStep, source: string): string {
    if (!isResolved(source)) return source;
    return step.kind === 'move' || step.isRecursive ? locationOf(source) : realPath(source);
  }

  private transferOne(step: TransferStep, from: string, typedTarget: string): void {
    this.files.budget.spend(1);
    const to = step.replacesLink ? locationOf(typedTarget) : realPath(typedTarget);
    const kind = step.kind === 'link' ? 'file' : this.files.kindAt(from);
    const isUnseen =
      !isResolved(from) || this.copiedFolders.some((folder) => isWithin(from, folder));
    const mayExist = kind !== 'none' || isUnseen || this.files.reporter.impact.unknowns.length > 0;
    if (!mayExist || from === to) return;
    if (kind === 'folder') {
      this.transferFolder(step, from, to);
      return;
    }
    const existing = this.files.kindAt(to);
    if (existing === 'folder' || (existing === 'file' && step.keepsExisting)) return;
    const content = step.kind === 'link' ? undefined : this.files.bytes({ file: from });
    if (existing === 'file' && this.files.isMadeFrom(from, to)) this.files.edit(to, content);
    else this.files.write(to, content);
    if (step.kind === 'move' && kind === 'file') this.move(from, to, false);
  }

  private transferFolder(step: TransferStep, from: string, to: string): void {
    const existing = this.files.kindAt(to);
    const isMove = step.kind === 'move';
    if (existing === 'file' || isWithin(to, from) || !(isMove || step.isRecursive)) return;
    if (existing === 'none' || (isMove && listFolder(to).length === 0)) {
      this.files.report(to, true, { action: 'overwrite' });
      this.files.plan(to, { kind: 'folder' });
      this.copiedFolders.push(to);
      if (isMove) this.move(from, to, true);
    } else if (!isMove) {
      this.copyEntries(step, from, to);
    }
  }

  private copyEntries(step: TransferStep, from: string, to: string): void {
    // What the command itself has put into the folder is not on disk to be listed.
    if (this.files.planned.has(from)) this.files.noteUnknown();
    const names = new Set(listFolder(from).map((entry) => entry.name));
    for (const name of names) this.transferOne(step, join(from, name), join(to, name));
    for (const { name } of step.deletesExtras ? listFolder(to) : []) {
      if (!names.has(name)) this.files.remove(join(to, name), true);
    }
  }

  private move(from: string, to: string, isFolder: boolean): void {
    this.files.report(from, isFolder, { action: 'move', to: targetAt(to, false) });
    this.files.plan(from, { kind: 'none' });
  }
}
