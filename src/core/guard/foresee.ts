import type { FileEdit, Hunk, Replacement } from './events';

/**
 * The file after an edit tool has changed it. Undefined when that cannot be told, which includes
 * an edit that the host will reject.
 */
export function contentAfter(edit: FileEdit, before: Buffer | undefined): Buffer | undefined {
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

function patched(text: string, hunks: Hunk[]): string | undefined {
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
