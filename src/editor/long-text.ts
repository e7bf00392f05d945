const MOST_DIALOG_LINES = 12;

/** A system's dialog does not scroll. */
export function fitsDialog(text: string): boolean {
  return wrapped(text).split('\n').length <= MOST_DIALOG_LINES;
}

/** The editor does not wrap by default, and stops drawing a very long line. */
export function wrapped(text: string): string {
  return text.replace(/(?=.{81})(.{1,80} |.{80})/gu, '$1\n');
}
