import { isInternal, realPath } from '../base/paths';
import { readWorkingFile } from '../journal/working-file';
import { differingSpan, findHunks } from '../ownership/hunks';
import { isBinary, toLines } from '../ownership/lines';
import { toTokens } from '../ownership/words';
import type { EffectKind, Impact, Target } from '../shell/model/effects';
import { isStatePath, isWithin, targetAt } from '../shell/model/places';
import { userDataFolder } from '../store/folders';
import type { FileEdit, PatchHunk, Replacement } from './events';

const PROGRAM = 'this edit';

/** An edit tool's call, in the terms in which shell commands are described. */
export function impactOfEdits(edits: readonly FileEdit[]): Impact {
  const impact: Impact = {
    effects: [],
    headChanges: [],
    pushes: [],
    stateChanges: [],
    unknowns: [],
  };
  const locate = (path: string): Target | undefined => {
    const location = realPath(path);
    const target = targetAt(location, false);
    const isState =
      isStatePath(target?.path ?? '') || isWithin(location, realPath(userDataFolder()));
    if (isState) impact.stateChanges.push({ path, repo: target?.repo, program: PROGRAM });
    return target && !isState && !isInternal(target.path) ? target : undefined;
  };
  const add = (target: Target | undefined, change: EffectKind) =>
    target && impact.effects.push({ ...target, ...change, isFolder: false, program: PROGRAM });

  for (const edit of edits) {
    const target = locate(edit.path);
    if (edit.kind === 'delete') {
      add(target, { action: 'discard' });
      continue;
    }
    const before = target && readWorkingFile(target.repo, target.path).bytes;
    const content = contentAfter(edit, before);
    if (edit.kind === 'patch' && edit.moveTo !== undefined) {
      const to = locate(edit.moveTo);
      add(target, { action: 'edit', content });
      add(target, { action: 'move', to });
      add(to, { action: 'overwrite', content });
    } else {
      // A file written from an outdated read differs twice: by its own change, and by what it lacks.
      const isWhole = edit.kind === 'write' && content && placesChanged(before, content) !== 1;
      add(target, { action: isWhole ? 'overwrite' : 'edit', content });
    }
  }
  return impact;
}

/** In how many places the new content differs. Undefined when it keeps under half of the file. */
export function placesChanged(before: Buffer | undefined, after: Buffer): number | undefined {
  if (!before || isBinary(before)) return undefined;
  const [old, fresh] = [toLines(before), toLines(after)];
  const hunks = findHunks(old, fresh);
  let removed = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of hunks) {
    const span = differingSpan(
      toTokens(old.slice(oldStart, oldEnd).join('')),
      toTokens(fresh.slice(newStart, newEnd).join('')),
    );
    removed += span.oldEnd - span.oldStart;
  }
  return removed * 2 <= toTokens(old.join('')).length ? hunks.length : undefined;
}

/**
 * The file after an edit tool has changed it. Undefined when that cannot be told, which includes
 * an edit that the host will reject.
 */
function contentAfter(edit: FileEdit, before: Buffer | undefined): Buffer | undefined {
  if (edit.kind === 'write') return Buffer.from(edit.content);
  if (edit.kind !== 'replace' && edit.kind !== 'patch') return undefined;

  // One character for each byte keeps what the edit does not touch, in any encoding.
  const text = before?.toString('latin1') ?? '';
  const after =
    edit.kind === 'replace'
      ? edit.replacements.reduce<string | undefined>(
          (soFar, each) => (soFar === undefined ? undefined : replaced(soFar, each)),
          text,
        )
      : patched(text, edit.hunks);
  return after === undefined ? undefined : Buffer.from(after, 'latin1');
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function replaced(text: string, { oldText, newText, everywhere }: Replacement): string | undefined {
  if (oldText === '') return text === '' ? asBytes(newText) : undefined;
  // Hosts show a CRLF file to the model with plain newlines, and convert its edit back.
  const inFileStyle = (part: string) =>
    text.includes('\r\n') ? asBytes(part).replace(/\r?\n/g, '\r\n') : asBytes(part);
  const target = [inFileStyle(oldText), asBytes(oldText)].find((each) => text.includes(each));
  if (target === undefined) return undefined;
  const substitute = () => inFileStyle(newText);
  return everywhere ? text.replaceAll(target, substitute) : text.replace(target, substitute);
}

/** From exact to lenient, as Codex looks for a hunk's lines. */
const COMPARISONS = [
  (line: string) => line,
  (line: string) => line.trimEnd(),
  (line: string) => line.trim(),
];

function patched(text: string, hunks: PatchHunk[]): string | undefined {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  const parts: string[][] = [];
  const appended: string[][] = [];
  let copied = 0;
  let searched = 0;

  for (const hunk of hunks) {
    for (const anchor of hunk.anchors) {
      const at = indexOfRun(lines, [asBytes(anchor)], searched);
      if (at < 0) return undefined;
      searched = at + 1;
    }
    const [oldLines, newLines] = [hunk.oldLines.map(asBytes), hunk.newLines.map(asBytes)];
    if (oldLines.length === 0) {
      appended.push(newLines);
      continue;
    }
    const from = hunk.isAtEnd ? Math.max(searched, lines.length - oldLines.length) : searched;
    const at = indexOfRun(lines, oldLines, from);
    if (at < 0) return undefined;
    parts.push(lines.slice(copied, at), newLines);
    copied = at + oldLines.length;
    searched = copied;
  }
  const result = [...parts, lines.slice(copied), ...appended].flat();
  return result.length === 0 ? '' : `${result.join('\n')}\n`;
}

function indexOfRun(lines: string[], run: string[], from: number): number {
  for (const normal of COMPARISONS) {
    const wanted = run.map(normal);
    for (let at = from; at + run.length <= lines.length; at++) {
      if (wanted.every((line, offset) => normal(lines[at + offset] ?? '') === line)) return at;
    }
  }
  return -1;
}
