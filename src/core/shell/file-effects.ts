import { basename, join, resolve } from 'node:path';
import { isInternal, realPath } from '../repo/paths';
import { userDataFolder } from '../store/user-data';
import { bytesOf, entriesOf, statsOf } from './disk';
import type { Change, Effect, Impact } from './effects';
import { SHELL_LIMITS } from './limits';
import {
  checkoutsInside,
  isStatePath,
  isWithin,
  locationOf,
  stateFoldersOf,
  targetAt,
} from './places';
import {
  type Action,
  type Content,
  type GitStep,
  isResolved,
  type Reading,
  sourcesOf,
  type TransferStep,
} from './reading';
import { Budget } from './shell';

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
  private readonly planned = new Map<string, Planned>();
  private readonly copiedFolders: string[] = [];
  private readonly budget = new Budget();
  private readonly impact: Impact;
  private readonly reading: Reading;
  private userData?: string;
  private bytesRead = 0;
  private program = '';
  private mayBeSkipped = false;

  constructor(impact: Impact, reading: Reading) {
    this.impact = impact;
    this.reading = reading;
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
        this.transfer(step);
    }
  }

  /** Undefined when they cannot be known. */
  bytes(content: Content): Buffer | undefined {
    if (typeof content === 'string') return isResolved(content) ? Buffer.from(content) : undefined;
    if (!('file' in content)) return undefined;
    if (content.file === '/dev/null') return Buffer.alloc(0);
    return isResolved(content.file) ? this.bytesAt(realPath(content.file)) : undefined;
  }

  private bytesAt(location: string): Buffer | undefined {
    const planned = this.planned.get(location);
    const bytes = planned ? planned.content : bytesOf(location);
    // Many large copies would otherwise all be held in memory.
    this.bytesRead += bytes?.length ?? 0;
    return this.bytesRead > 8 * SHELL_LIMITS.contentBytes ? undefined : bytes;
  }

  private kindAt(location: string): Kind {
    const planned = this.planned.get(location);
    if (planned) return planned.kind;
    const stats = statsOf(location);
    if (!stats) return 'none';
    return stats.isDirectory() ? 'folder' : 'file';
  }

  private plan(location: string, planned: Planned): void {
    if (!this.mayBeSkipped) this.planned.set(location, planned);
    else if (planned.kind !== 'none') this.planned.set(location, { kind: planned.kind });
  }

  private redirect(location: string, content: Content, isAppend = false): void {
    const sources = sourcesOf(content)
      .filter(isResolved)
      .map((path) => resolve(path));
    const before = isAppend ? (this.planned.get(location)?.madeFrom ?? []) : [];
    // The shell empties the file before the command reads it.
    const isSelf =
      typeof content === 'object' &&
      'file' in content &&
      sources.some((path) => realPath(path) === location);
    this.write(location, isSelf && !isAppend ? Buffer.alloc(0) : this.bytes(content), isAppend);
    this.budget.spend(before.length / 10);
    const planned = this.planned.get(location);
    if (planned) planned.madeFrom = [...before, ...sources];
  }

  private write(location: string, bytes: Buffer | undefined, isAppend = false): void {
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

  private edit(location: string): void {
    if (this.kindAt(location) !== 'file') return;
    this.report(location, false, { action: 'edit' });
    this.plan(location, { kind: 'file' });
  }

  private touch(location: string): void {
    if (this.kindAt(location) === 'none') this.write(location, Buffer.alloc(0));
  }

  private makeFolder(location: string): void {
    if (this.kindAt(location) !== 'none') return;
    this.reportState(location, false);
    this.plan(location, { kind: 'folder' });
  }

  private changeMode(location: string): void {
    if (this.kindAt(location) !== 'file') this.reportState(location, false);
    else this.report(location, false, { action: 'edit', content: this.bytesAt(location) });
  }

  private remove(location: string, isRecursive = false): void {
    const kind = this.kindAt(location);
    if (kind === 'none' || (kind === 'folder' && !isRecursive)) return;
    const effect = this.report(location, kind === 'folder', { action: 'discard' });
    this.plan(location, { kind: 'none', effect: kind === 'file' ? effect : undefined });
  }

  private transfer(step: TransferStep): void {
    const { sources, target } = step;
    const isInto =
      step.isIntoTarget ??
      (sources.length > 1 || target.endsWith('/') || this.kindAt(realPath(target)) === 'folder');
    const isMissing = this.kindAt(realPath(target)) === 'none';
    for (const source of sources) {
      if (!isResolved(source) && (isInto || step.kind === 'move')) {
        this.impact.unknowns.push(this.program);
        if (isInto) continue;
      }
      const from = this.sourceAt(step, source);
      // `cp -r a b/` makes b itself the copy when there is no b yet.
      const isRenamed = isMissing && sources.length === 1 && this.kindAt(from) === 'folder';
      const to = isInto && !isRenamed ? join(realPath(target), basename(source)) : target;
      this.transferOne(step, from, to);
    }
  }

  private sourceAt(step: TransferStep, source: string): string {
    if (!isResolved(source)) return source;
    return step.kind === 'move' || step.isRecursive ? locationOf(source) : realPath(source);
  }

  private transferOne(step: TransferStep, from: string, typedTarget: string): void {
    this.budget.spend(1);
    const to = step.replacesLink ? locationOf(typedTarget) : realPath(typedTarget);
    const kind = step.kind === 'link' ? 'file' : this.kindAt(from);
    const isUnseen =
      !isResolved(from) || this.copiedFolders.some((folder) => isWithin(from, folder));
    const mayExist = kind !== 'none' || isUnseen || this.impact.unknowns.length > 0;
    if (!mayExist || from === to) return;
    if (kind === 'folder') {
      this.transferFolder(step, from, to);
      return;
    }
    const existing = this.kindAt(to);
    if (existing === 'folder' || (existing === 'file' && step.keepsExisting)) return;
    const content = step.kind === 'link' ? undefined : this.bytes({ file: from });
    if (!content && existing === 'file' && this.isMadeFrom(from, to)) this.edit(to);
    else this.write(to, content);
    if (step.kind === 'move' && kind === 'file') this.move(from, to, false);
  }

  /** `jq … a > tmp && mv tmp a` is an edit in place by other means. */
  private isMadeFrom(copy: string, original: string): boolean {
    const sources = this.planned.get(copy)?.madeFrom ?? [];
    return sources.some((path) => statsOf(path) && realPath(path) === original);
  }

  private transferFolder(step: TransferStep, from: string, to: string): void {
    const existing = this.kindAt(to);
    const isMove = step.kind === 'move';
    if (existing === 'file' || isWithin(to, from) || !(isMove || step.isRecursive)) return;
    if (existing === 'none' || (isMove && entriesOf(to).length === 0)) {
      this.report(to, true, { action: 'overwrite' });
      this.plan(to, { kind: 'folder' });
      this.copiedFolders.push(to);
      if (isMove) this.move(from, to, true);
    } else if (!isMove) {
      // What the command itself has put into the folder is not on disk to be listed.
      if (this.planned.has(from)) this.impact.unknowns.push(this.program);
      const names = new Set(entriesOf(from).map((entry) => entry.name));
      for (const name of names) this.transferOne(step, join(from, name), join(to, name));
      for (const { name } of step.deletesExtras ? entriesOf(to) : []) {
        if (!names.has(name)) this.remove(join(to, name), true);
      }
    }
  }

  private move(from: string, to: string, isFolder: boolean): void {
    this.report(from, isFolder, { action: 'move', to: targetAt(to, false) });
    this.plan(from, { kind: 'none' });
  }

  private report(location: string, isFolder: boolean, change: Change): Effect | undefined {
    const { program, impact } = this;
    const takesFolder = isFolder && change.action !== 'overwrite';
    this.reportState(location, takesFolder);
    const target = targetAt(location, isFolder);
    const effect = target &&
      !isInternal(target.path) && { ...target, ...change, isFolder, program };
    if (effect) impact.effects.push(effect);

    for (const repo of takesFolder ? checkoutsInside(location, this.reading.cwd) : []) {
      const inner: Change = change.action === 'move' ? { action: 'move' } : change;
      impact.effects.push({ repo, path: '', ...inner, isFolder, program });
      const [path] = stateFoldersOf(repo);
      if (path) impact.stateChanges.push({ path, repo, program });
    }
    return effect || undefined;
  }

  /** With `takesFolder`, state that lies inside the location counts too. */
  private reportState(location: string, takesFolder: boolean): void {
    const { program, impact } = this;
    this.userData ??= realPath(userDataFolder());
    const holdsUserData = takesFolder && isWithin(this.userData, location);
    if (isWithin(location, this.userData) || holdsUserData) {
      impact.stateChanges.push({ path: holdsUserData ? this.userData : location, program });
    }
    const target = targetAt(location, takesFolder);
    if (!target) return;
    const inside = takesFolder ? stateFoldersOf(target.repo) : [];
    const path = isStatePath(target.path)
      ? location
      : inside.find((folder) => isWithin(folder, location));
    if (path) impact.stateChanges.push({ path, repo: target.repo, program });
  }
}
