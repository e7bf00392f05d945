/** A longer line is data or minified code, and is not looked into. */
export const LONGEST_LINE = 10_000;

/** The little that ownership needs to know of a file's language. */
export type Syntax = 'code' | 'json' | 'python' | 'indented' | 'markdown' | 'prose';

const BY_NAME: [RegExp, Syntax][] = [
  [/\.(json|webmanifest)$/i, 'json'],
  [/\.(py|pyi|pyw)$/i, 'python'],
  [/\.(ya?ml|mk|rst|sass|pug|haml|coffee|nim|hs|elm|gd)$|(^|\/)(GNU)?makefile$/i, 'indented'],
  [/\.(md|mdx|markdown)$/i, 'markdown'],
  [/\.(txt|adoc|tex)$|(^|\/)(README|CHANGES|CHANGELOG|LICENSE|NEWS|AUTHORS)$/i, 'prose'],
];

export function syntaxOf(path: string): Syntax {
  return BY_NAME.find(([pattern]) => pattern.test(path))?.[1] ?? 'code';
}

export function indentationMatters(syntax: Syntax): boolean {
  return syntax === 'python' || syntax === 'indented' || syntax === 'markdown';
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

export function isBlank(line: string | undefined): boolean {
  return line?.trim() === '';
}

const PYTHON_TEXT =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/g;
const OTHER_TEXT =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?<=^|\s)#[ #].*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`/g;

/** The text without its comments, and with each string emptied. It goes by the common spellings. */
export function bareCode(text: string, syntax: Syntax): string {
  const pattern = syntax === 'python' ? PYTHON_TEXT : OTHER_TEXT;
  return text.replace(pattern, (found) => (/^["'`]/.test(found) ? '""' : ''));
}

/** How many more brackets the code opens than it closes. */
export function depthGain(code: string): number {
  return (code.match(/[([{]/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
}
