import { env, l10n, window } from 'vscode';
import { clip, MINUTE } from '../core/base/format';
import { oneLine } from '../core/base/safe-text';
import { UNKNOWN } from '../core/journal/by-author';
import type { Claim } from '../core/state/model/claim';
import { PERSON } from '../core/state/model/participant';
import { shownAge } from '../webview/phrases';

const CONFIRMATION_MS = 4000;

/** One line in which the editor finds no link or icon. A link in a toast can run a command. */
export function inert(text: string, length = 600): string {
  return oneLine(clip(text, length).replace(/\s+/g, ' ')).replace(/([\]$])\(/g, '$1\u200b(');
}

/** For the start of a row or a line. */
export function authorLabel(author = UNKNOWN): string {
  if (author === UNKNOWN) return l10n.t('Unknown author');
  return author === PERSON ? l10n.t('You') : inert(author, 40);
}

export function ago(time: number): string {
  const age = Date.now() - time;
  return age < MINUTE ? l10n.t('just now') : l10n.t('{0} ago', shownAge(age));
}

let timeFormat: Intl.DateTimeFormat | undefined;

export function shownTime(milliseconds: number): string {
  timeFormat ??= new Intl.DateTimeFormat(env.language, { dateStyle: 'short', timeStyle: 'short' });
  // Anyone can write a time that no date can hold.
  return Number.isNaN(new Date(milliseconds).getTime()) ? '?' : timeFormat.format(milliseconds);
}

/** Text that Markdown shows as it is. The editor's own escaping keeps a line from wrapping. */
export function asMarkdown(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** A passing word in the status bar, for something that the person did. */
export function showDone(message: string): void {
  window.setStatusBarMessage(inert(message), CONFIRMATION_MS);
}

export function shownName(name = UNKNOWN): string {
  if (name === UNKNOWN) return l10n.t('an unknown author');
  return name === PERSON ? l10n.t('you') : inert(name, 40);
}

/** "Claimed by claude: the note", for a tooltip. `path` may lie inside the held one. */
export function describeHold(
  { path: heldPath, claim }: { path: string; claim: Pick<Claim, 'agent' | 'note'> },
  path = heldPath,
): string {
  const holder = shownName(claim.agent);
  const who =
    heldPath === path
      ? l10n.t('Claimed by {0}', holder)
      : l10n.t('In {0}, claimed by {1}', inert(heldPath), holder);
  return claim.note ? `${who}: ${inert(claim.note, 200)}` : who;
}

/** The one path, or how many there are. */
export function describePaths(paths: readonly string[]): string {
  return paths.length === 1 ? inert(paths[0] ?? '') : l10n.t('{0} paths', paths.length);
}
