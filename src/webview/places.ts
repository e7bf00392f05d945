/** A file, and perhaps a line in it. */
export interface Place {
  path: string;
  line?: number;
}

const LINE = /(?::(\d+)(?:[:-]\d+)?|#L(\d+)(?:-L?\d+)?)$/;

/** Takes the line off `src/a.ts:12`, `src/a.ts:12:3`, `src/a.ts:12-14` or `src/a.ts#L12`. */
export function placeOf(text: string): Place {
  const match = LINE.exec(text);
  return match
    ? { path: text.slice(0, match.index), line: Number(match[1] ?? match[2]) }
    : { path: text };
}

const LETTER = String.raw`[\p{L}\p{N}_.@+$-]`;
/** Web frameworks name folders `[id]`, `[[...rest]]` and `(group)`. */
const NAME = String.raw`(?:${LETTER}|\[\[?[\w.-]+\]\]?|\([\w.-]+\)(?=/))+`;

/** A word of a sentence that has the shape of a path, with its line. It may be any word. */
export const PATH_SHAPED = new RegExp(
  String.raw`(?<!${LETTER}|[/\]])(?:[A-Za-z]:(?=/))?/?${NAME}(?:/${NAME})*/?(?<!\.)(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)?`,
  'gu',
);

const PATH = /^(?!\/)[\p{L}\p{N}_.@+$()[\]/ -]{1,400}$/u;
const FILE_ENDING = /\.[a-z][a-z\d]{0,7}$/i;
/** With no slash, `user.name` must not pass for a file. */
const WELL_KNOWN_ENDING = /\.([cm]?[jt]sx?|json|md|py|rs|go|java|rb|s?css|html|ya?ml|toml|sh|txt)$/;

/** The place in the repository at `root` that the text names, be it by an absolute path. */
export function placeIn(root: string, text: string): Place | undefined {
  const { path: typed, line } = placeOf(text);
  const prefix = `${root.replaceAll('\\', '/')}/`;
  const isBelowRoot = typed.replaceAll('\\', '/').startsWith(prefix);
  const path = isBelowRoot ? typed.slice(prefix.length).replaceAll('\\', '/') : typed;
  return PATH.test(path) ? { path, line } : undefined;
}

/** Whether a word that nobody marked as a link is likely to name a file or folder. */
export function looksLikeFile(word: string): boolean {
  const { path } = placeOf(word);
  const ending = /[\\/]/.test(path) ? FILE_ENDING : WELL_KNOWN_ENDING;
  return !path.includes(' ') && (ending.test(path) || path.endsWith('/'));
}
