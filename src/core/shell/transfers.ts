import { basename, join } from 'node:path';
import { realPath } from '../repo/paths';
import { entriesOf } from './disk';
import type { FileEffects } from './file-effects';
import { isWithin, locationOf, targetAt } from './places';
import { isResolved, type TransferStep } from './reading';

/** Takes copies, moves and links apart into what they do to single files and folders. */
export class Transfers {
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
    if (!content && existing === 'file' && this.files.isMadeFrom(from, to)) this.files.edit(to);
    else this.files.write(to, content);
    if (step.kind === 'move' && kind === 'file') this.move(from, to, false);
  }

  private transferFolder(step: TransferStep, from: string, to: string): void {
    const existing = this.files.kindAt(to);
    const isMove = step.kind === 'move';
    if (existing === 'file' || isWithin(to, from) || !(isMove || step.isRecursive)) return;
    if (existing === 'none' || (isMove && entriesOf(to).length === 0)) {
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
    const names = new Set(entriesOf(from).map((entry) => entry.name));
    for (const name of names) this.transferOne(step, join(from, name), join(to, name));
    for (const { name } of step.deletesExtras ? entriesOf(to) : []) {
      if (!names.has(name)) this.files.remove(join(to, name), true);
    }
  }

  private move(from: string, to: string, isFolder: boolean): void {
    this.files.report(from, isFolder, { action: 'move', to: targetAt(to, false) });
    this.files.plan(from, { kind: 'none' });
  }
}
