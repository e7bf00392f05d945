import { idOf, objectId } from '../base/ids';
import { sumOf } from '../base/lists';
import type { Diff } from '../git/diff';
import type { Journal } from '../journal/journal';
import { bytesOfContent } from '../journal/queries';
import type { JournalEntry } from '../journal/records';
import { hasLines } from '../journal/versions';
import { findHunks, type Hunk } from '../ownership/hunks';
import { toBytes, toLines } from '../ownership/lines';
import type { Content, Mark } from '../ownership/sheet';
import { marksInTheWay, split } from '../ownership/split';
import { type Dependency, dependenciesOf } from './obstacles';
import { filesOf, type Part, partsOf, type SelectedFile } from './parts';
import type { Selection } from './selection';

const CONTEXT_LINES = 3;

type Lines = readonly string[];

export interface OwnPatch extends Diff {
  /** Changes when the patch or a binary file in it does. */
  hash: string;
  /** The changes that the patch lies on top of, where it cannot lie on HEAD. */
  dependencies: Dependency[];
}

/** The selection as a patch on HEAD, or on what its branch has. */
export function patchOf(journal: Journal, selection: Selection): OwnPatch {
  const parts = partsOf(journal, selection, 'commit');
  const selected = shownFiles(parts);
  const files = selected.map((file) => filePatch(journal, file));
  const bytesOf = (texts: string[]) => Buffer.from(texts.join(''), 'latin1');
  const patch = bytesOf(files.map(({ header, ids, body }) => header + ids + body));
  // The ids change with each commit to the file, which is no change to the selection.
  const plain = bytesOf(files.map(({ header, body }) => header + body));
  const tokens = selected.flatMap((file) => (file.entry.isWhole ? file.with.lines : []));
  const hash = idOf(Buffer.concat([plain, Buffer.from(tokens.join())]));
  const dependencies = parts.flatMap(dependenciesOf);
  return { files: files.map(({ stat }) => stat), patch, hash, dependencies };
}

/** The two sides of each file in a patch of these parts. */
export function shownFiles(parts: Part[]): SelectedFile[] {
  return filesOf(parts.map((part) => (part.obstacle ? onTopOfOthers(part) : part)));
}

/** The part as a difference that it makes beside the changes that it depends on. */
function onTopOfOthers(part: Part): Part {
  const { history, isSelected } = part;
  const needed = new Set(marksInTheWay(history, isSelected, 'commit'));
  const { content } = split(history, (mark) => isSelected(mark) || needed.has(mark));
  const isBelow = (mark: Mark) =>
    needed.has(mark) || (isSelected(mark) && mark.branch !== undefined);
  return { ...part, content, start: split(history, isBelow).content };
}

/** A patch between two contents of each file, neither of which need be in HEAD. */
export function patchBetween(
  journal: Journal,
  files: { path: string; before: Content & { isWhole?: boolean }; after: Content }[],
): Buffer {
  const texts = files.map(({ path, before, after }) => {
    const entry = { isWhole: before.isWhole, basis: {} };
    const { header, body } = filePatch(journal, { path, entry, without: before, with: after });
    return header + body;
  });
  return Buffer.from(texts.join(''), 'latin1');
}

type Form = Pick<JournalEntry, 'isWhole' | 'basis'>;

function filePatch(
  journal: Journal,
  file: Pick<SelectedFile, 'path' | 'without' | 'with'> & { entry: Form },
) {
  const { path, entry } = file;
  const [oldMode, newMode] = [file.without.mode, file.with.mode];
  const [oldName, newName] = [quotedPath(`a/${path}`), quotedPath(`b/${path}`)];
  const header = `diff --git ${oldName} ${newName}\n${modeLines(oldMode, newMode)}`;
  const [from, to] = [oldMode ? oldName : '/dev/null', newMode ? newName : '/dev/null'];
  const [before, now] = [file.without, file.with].map((side) => linesOf(journal, entry, side));
  if (!before || !now) {
    return { stat: { path }, header, ids: '', body: `Binary files ${from} and ${to} differ\n` };
  }

  const hunks = findHunks(before, now);
  const added = sumOf(hunks, (hunk) => hunk.newEnd - hunk.newStart);
  const removed = sumOf(hunks, (hunk) => hunk.oldEnd - hunk.oldStart);
  const ended = (name: string) => (name.includes(' ') ? `${name}\t` : name);
  const names = hunks.length > 0 ? `--- ${ended(from)}\n+++ ${ended(to)}\n` : '';
  const body = groupsOf(hunks).map((group) => groupText(group, before, now));
  const ids = hunks.length > 0 && newMode ? idsLine(entry, before, now) : '';
  return { stat: { path, added, removed }, header, ids, body: names + body.join('') };
}

/** Names HEAD's blob, which `git apply --3way` merges from. */
function idsLine({ basis: { oid, id, form } }: Form, before: Lines, after: Lines): string {
  if (oid === undefined || form === 'filtered' || idOf(toBytes(before)) !== id) return '';
  return `index ${oid}..${objectId('blob', toBytes(after), oid)}\n`;
}

/** Undefined when the content has no lines to show. */
function linesOf(journal: Journal, entry: Form, content: Content): Lines | undefined {
  if (!entry.isWhole || content.mode === undefined) return content.lines;
  const bytes = bytesOfContent(journal, content, entry);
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
