import { idOf } from '../base/ids';
import { sumOf } from '../base/lists';
import type { Diff } from '../git/diff';
import type { Journal } from '../journal/journal';
import { baseBytes } from '../journal/queries';
import { hasLines } from '../journal/versions';
import { findHunks, type Hunk } from '../ownership/hunks';
import { toLines } from '../ownership/lines';
import { baseOf, type Sheet } from '../ownership/sheet';
import { type Authors, type SelectedFile, selectFiles } from './selection';

const CONTEXT_LINES = 3;

/** The authors' lines as a patch on HEAD. `hash` changes when the patch or a binary file in it does. */
export function patchOf(
  journal: Journal,
  authors: Authors,
  paths: readonly string[] = [''],
): Diff & { hash: string } {
  const selected = selectFiles(journal, authors, paths);
  const parts = selected.map((file) => filePatch(journal, file));
  const patch = Buffer.from(parts.map(({ text }) => text).join(''), 'latin1');
  const tokens = selected.flatMap(({ after }) => (after.isWhole ? baseOf(after).lines : []));
  const hash = idOf(Buffer.concat([patch, Buffer.from(tokens.join())]));
  return { files: parts.map(({ stat }) => stat), patch, hash };
}

function filePatch(journal: Journal, { path, sheet, after }: SelectedFile) {
  const [oldMode, newMode] = [sheet.mode.base, after.mode.base];
  const [oldName, newName] = [quotedPath(`a/${path}`), quotedPath(`b/${path}`)];
  const header = `diff --git ${oldName} ${newName}\n${modeLines(oldMode, newMode)}`;
  const [from, to] = [oldMode ? oldName : '/dev/null', newMode ? newName : '/dev/null'];
  const [before, now] = [linesOf(journal, sheet), linesOf(journal, after)];
  if (!before || !now) {
    return { stat: { path }, text: `${header}Binary files ${from} and ${to} differ\n` };
  }

  const hunks = findHunks(before, now);
  const added = sumOf(hunks, (hunk) => hunk.newEnd - hunk.newStart);
  const removed = sumOf(hunks, (hunk) => hunk.oldEnd - hunk.oldStart);
  const ended = (name: string) => (name.includes(' ') ? `${name}\t` : name);
  const names = hunks.length > 0 ? `--- ${ended(from)}\n+++ ${ended(to)}\n` : '';
  const body = groupsOf(hunks).map((group) => groupText(group, before, now));
  return { stat: { path, added, removed }, text: header + names + body.join('') };
}

/** The lines of a sheet's base. Undefined when it has none to show. */
function linesOf(journal: Journal, sheet: Sheet): readonly string[] | undefined {
  if (!sheet.isWhole || sheet.mode.base === undefined) return baseOf(sheet).lines;
  const bytes = baseBytes(journal, sheet);
  return bytes && hasLines(bytes) ? toLines(bytes) : undefined;
}

function modeLines(before: string | undefined, after: string | undefined): string {
  if (before === after) return '';
  if (before === undefined) return `new file mode ${after}\n`;
  if (after === undefined) return `deleted file mode ${before}\n`;
  return `old mode ${before}\nnew mode ${after}\n`;
}

/** As bytes, like the lines, and quoted as git does it. */
function quotedPath(path: string): string {
  const bytes = Buffer.from(path).toString('latin1');
  const octal = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const escaped = bytes.replace(/[^ -~\x80-\xff]|["\\]/g, octal);
  return escaped === bytes ? bytes : `"${escaped}"`;
}

/** Hunks whose context would touch are shown as one. */
function groupsOf(hunks: Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  for (const hunk of hunks) {
    const group = groups.at(-1);
    const gap = hunk.oldStart - (group?.at(-1)?.oldEnd ?? 0);
    if (group && gap <= 2 * CONTEXT_LINES) group.push(hunk);
    else groups.push([hunk]);
  }
  return groups;
}

function groupText(group: Hunk[], before: readonly string[], after: readonly string[]): string {
  const [first, last] = [group[0] as Hunk, group.at(-1) as Hunk];
  const lead = Math.min(CONTEXT_LINES, first.oldStart);
  const trail = Math.min(CONTEXT_LINES, before.length - last.oldEnd);
  const range = (start: number, end: number) => `${end > start ? start + 1 : start},${end - start}`;
  const oldRange = range(first.oldStart - lead, last.oldEnd + trail);
  const newRange = range(first.newStart - lead, last.newEnd + trail);

  let text = `@@ -${oldRange} +${newRange} @@\n`;
  const show = (sign: string, lines: readonly string[]) => {
    for (const line of lines) {
      text += sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`);
    }
  };
  let done = first.oldStart - lead;
  for (const { oldStart, oldEnd, newStart, newEnd } of group) {
    show(' ', before.slice(done, oldStart));
    show('-', before.slice(oldStart, oldEnd));
    show('+', after.slice(newStart, newEnd));
    done = oldEnd;
  }
  show(' ', before.slice(done, done + trail));
  return text;
}
