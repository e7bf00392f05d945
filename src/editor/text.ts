import { l10n } from 'vscode';
import type { HeldPath } from '../core/claims/claim';
import { PERSON } from '../core/participants/participant';
import { clip } from '../core/text/format';
import { oneLine } from '../core/text/safe';

/** One line in which the editor finds no link or icon. A link in a toast can run a command. */
export function inert(text: string, length = 600): string {
  return oneLine(clip(text, length).replace(/\s+/g, ' ')).replace(/([\]$])\(/g, '$1\u200b(');
}

export function shownName(name: string): string {
  return name === PERSON ? l10n.t('you') : inert(name, 40);
}

/** "Claimed by claude: the note", for a tooltip. `path` may lie inside the held one. */
export function describeHold({ path: heldPath, claim }: HeldPath, path = heldPath): string {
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
