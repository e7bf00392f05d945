import { commands } from 'vscode';
import { asString, isString } from '../../../core/base/json';
import type { Decision } from '../../../core/state/folds/decision';
import type { Repository } from '../../repository';
import { inert } from '../../text';
import type { Background } from '../background';
import { openEntry, uriOfEntry } from './library';

/** The ids of the entries that a decision is about. A proposal names each as `id@version`. */
export function entriesOf({ type, about }: Decision): string[] {
  if (type === 'conflict') return [about.copy, about.entry].filter(isString);
  const subjects = type === 'memory' ? asString(about.proposal)?.split(' ', 2) : undefined;
  return subjects?.map((subject) => subject.replace(/@[^@]*$/, '')) ?? [];
}

/** Opens one entry, or two side by side. The one that stays is on the right, where it can be edited. */
export async function showEntries(background: Background, repository: Repository, ids: string[]) {
  const entries = await Promise.all(
    ids.map((id) => background.perform(repository, 'memory get', { id })),
  );
  const [left, right] = entries;
  if (!left) return;
  if (!right) return openEntry(repository, left.file);
  const uris = entries.map(({ file }) => uriOfEntry(repository, file));
  const title = `${inert(left.title, 40)} ↔ ${inert(right.title, 40)}`;
  await commands.executeCommand('vscode.diff', ...uris, title);
}
