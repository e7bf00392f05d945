import { posix } from 'node:path';
import { l10n, type QuickPickItem, window } from 'vscode';
import { listOf } from '../../../core/memory/entries/entry';
import type { Kind } from '../../../core/memory/entries/format';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { describePaths, inert } from '../../text';

/** The paths at which agents hear of an entry. Undefined when the person backs out. */
export async function pickPaths(
  pair: Pair,
  repository: Repository,
  given: string[],
  kind: Kind,
): Promise<string[] | undefined> {
  const uri = window.activeTextEditor?.document.uri;
  const open = uri && pair.repositories.locate(uri);
  const near = given[0] ?? (open?.repository === repository ? open.path : undefined);
  const others = near === undefined ? [] : [near, posix.dirname(near)];
  const items: (QuickPickItem & { paths?: string[] })[] = [
    ...(given.length > 0 ? [{ label: describePaths(given), paths: given }] : []),
    { label: l10n.t('The Whole Repository'), paths: ['.'] },
    ...others
      .filter((path) => path !== '.' && path !== '' && !given.includes(path))
      .map((path) => ({ label: inert(path), paths: [path] })),
    { label: l10n.t('Other Paths…') },
  ];
  // A lesson is often about no path, and one about all of them would be told to every agent.
  if (kind !== 'rule') {
    items.unshift({
      label: l10n.t('None'),
      description: l10n.t('Only a search finds it'),
      paths: [],
    });
  }

  const options = { title: l10n.t('Add to Memory'), ignoreFocusOut: true };
  const placeHolder = l10n.t('Which paths is it about? Agents hear of it there.');
  const chosen = await window.showQuickPick(items, { ...options, placeHolder });
  if (!chosen || chosen.paths) return chosen?.paths;

  const typed = await window.showInputBox({
    ...options,
    prompt: l10n.t('Files, folders or patterns, with commas between them'),
    placeHolder: 'src/db, *.sql',
  });
  const paths = listOf(typed);
  return paths.length > 0 ? paths : undefined;
}
