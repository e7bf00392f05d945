// Control characters, line separators and the marks that reorder text on screen.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this finds
const UNSAFE = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const ASCII_WORD = /^[\w@%+=:./-]+$/;

function escapeCharacter(character: string): string {
  if (character === '\n') return '\\n';
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that a terminal shows as it is. */
export function oneLine(text: string): string {
  return text.replace(UNSAFE, escapeCharacter);
}

export function safeLines(text: string): string[] {
  return text.split(/\r?\n/).map(oneLine);
}

/** Someone's words inside a line of ours. */
export function quoted(text: string): string {
  return oneLine(JSON.stringify(text));
}

/** Someone's words as a block, in which no line can pass for one of ours. */
export function framed(text: string): string {
  return safeLines(text)
    .map((line) => `  | ${line}`)
    .join('\n');
}

/** A name or path: bare when it is one plain word, otherwise quoted. */
export function word(text: string): string {
  // Quotes would double each backslash of a Windows path.
  if (/^[a-z]:\\/i.test(text)) return word(text.replaceAll('\\', '/'));
  const isPlain = ASCII_WORD.test(text) || /^[\p{L}\p{N}\p{M}_@%+=:./()[\]-]+$/u.test(text);
  return isPlain ? text : quoted(text);
}

/** An argument of a command that we suggest to a POSIX shell. PowerShell reads nearly all alike. */
export function shellWord(text: string): string {
  // To PowerShell, `@name` is a variable, and a typographic apostrophe ends single quotes.
  if (ASCII_WORD.test(text) && !text.startsWith('@')) return text;
  const line = oneLine(text);
  if (/['\u2018-\u201b]/.test(line) && !/["\u201c-\u201e$`\\!]/.test(line)) return `"${line}"`;
  return `'${line.replaceAll("'", `'\\''`)}'`;
}

/** A relative path that no command can take for an option, or for no argument. */
export function asOperand(path: string): string {
  return path === '' || path.startsWith('-') ? `./${path}` : path;
}
