import { resolve } from 'node:path';
import type { FileEdit, PatchHunk } from '../../core/guard/events';

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: /;
const MOVE_HEADER = '*** Move to: ';
const END_OF_FILE = '*** End of File';
const END_OF_PATCH = '*** End Patch';

interface Section {
  action: string;
  path: string;
  lines: string[];
}

/**
 * The edits of a patch in Codex's `apply_patch` format, which Copilot and VS Code use too.
 * A file whose lines make no sense is still named, as an edit that cannot be foreseen.
 */
export function readPatch(patch: string, cwd: string): FileEdit[] {
  return splitSections(patch).map(({ action, path: typed, lines }): FileEdit => {
    const path = resolve(cwd, typed);
    if (action === 'Delete') return { kind: 'delete', path };
    if (action === 'Add') return { kind: 'write', path, content: addedText(lines) };

    const [first = ''] = lines;
    const isMove = first.startsWith(MOVE_HEADER);
    const moveTo = isMove ? resolve(cwd, first.slice(MOVE_HEADER.length).trim()) : undefined;
    const hunks = readHunks(isMove ? lines.slice(1) : lines);
    return hunks ? { kind: 'patch', path, hunks, moveTo } : { kind: 'opaque', path };
  });
}

function splitSections(patch: string): Section[] {
  const sections: Section[] = [];
  const lines = patch.split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.trim() === END_OF_PATCH);
  for (const line of end === -1 ? lines : lines.slice(0, end)) {
    const current = sections.at(-1);
    // A header may be indented, except inside an update, where that makes it a line of context.
    const text = current?.action === 'Update' ? line.trimEnd() : line.trim();
    const [header, action] = FILE_HEADER.exec(text) ?? [];
    if (header && action) sections.push({ action, path: text.slice(header.length), lines: [] });
    else current?.lines.push(line);
  }
  return sections;
}

function addedText(lines: string[]): string {
  return lines
    .filter((line) => line.startsWith('+'))
    .map((line) => `${line.slice(1)}\n`)
    .join('');
}

function readHunks(lines: string[]): PatchHunk[] | undefined {
  const hunks: PatchHunk[] = [];
  const hasLines = (hunk: PatchHunk) => hunk.oldLines.length + hunk.newLines.length > 0;
  let hunk: PatchHunk | undefined;

  for (const line of lines) {
    if (!hunk && line.trim() === '') continue;
    if (line.trimEnd() === END_OF_FILE) {
      if (hunk) hunk.isAtEnd = true;
      hunk = undefined;
      continue;
    }
    const isHeader = line.trimEnd() === '@@' || line.startsWith('@@ ');
    if (!hunk || (isHeader && hasLines(hunk))) {
      hunk = { anchors: [], oldLines: [], newLines: [], isAtEnd: false };
      hunks.push(hunk);
    }
    if (!isHeader && !addLine(hunk, line)) return undefined;
    if (isHeader && line.trimEnd() !== '@@') hunk.anchors.push(line.slice('@@ '.length));
  }
  return hunks.filter(hasLines);
}

/** Says whether the line is one that a hunk can hold. An empty one is empty context. */
function addLine(hunk: PatchHunk, line: string): boolean {
  const [mark = ' '] = line;
  if (mark === ' ' || mark === '-') hunk.oldLines.push(line.slice(1));
  if (mark === ' ' || mark === '+') hunk.newLines.push(line.slice(1));
  return ' -+'.includes(mark);
}
