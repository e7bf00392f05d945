import { l10n, type QuickPickItem, window } from 'vscode';
import { MEMORY_LIMITS } from '../../../core/memory/entries/format';
import type { EntryLabel } from '../../../core/memory/read';
import { coalesced } from '../../../live/coalesced';
import { plainText } from '../../../webview/plain-text';
import { kindWords } from '../../../webview/team/memory-words';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert } from '../../text';
import { type Library, openEntry } from './library';

const MOST_HITS = 20;

type Item = QuickPickItem & { file?: string };

export function searchCommand(pair: Pair, library: Library): void {
  async function itemsFor(repository: Repository, query: string): Promise<Item[]> {
    const shelves = library.of(repository).filter(({ name }) => name !== 'superseded');
    if (query === '') return shelves.flatMap(({ first }) => first.slice(0, MOST_HITS)).map(toItem);
    const input = { query, limit: MOST_HITS, typing: true };
    const hits = await library.background.perform(repository, 'memory search', input);
    return hits.length > 0
      ? hits.map(toItem)
      : [{ label: l10n.t('No entry matches.'), alwaysShow: true }];
  }

  pair.repositoryCommand('pair.searchMemory', async ({ repository }) => {
    const picker = window.createQuickPick<Item>();
    picker.title = l10n.t('Search Memory');
    picker.placeholder = l10n.t('A question, or some words');
    // Without this the editor reorders the hits by their labels. It is not in the typings yet.
    Object.assign(picker, { sortByLabel: false });
    let isOpen = true;

    const search = coalesced(async () => {
      const typed = picker.value;
      picker.busy = true;
      const items = await itemsFor(repository, typed.trim().slice(0, MEMORY_LIMITS.queryLength));
      if (!isOpen) return;
      picker.items = items;
      picker.busy = typed !== picker.value;
    });
    let searching = pair.attempt(search);
    picker.onDidChangeValue(() => {
      searching = pair.attempt(search);
    });
    picker.onDidAccept(async () => {
      // Enter may come before the hits for the last key.
      const isEarly = picker.busy;
      await searching;
      const file = (isEarly ? picker.items : picker.selectedItems)[0]?.file;
      if (file === undefined || !isOpen) return;
      picker.hide();
      await pair.attempt(() => openEntry(repository, file));
    });
    picker.onDidHide(() => {
      isOpen = false;
      picker.dispose();
    });
    picker.show();
  });
}

function toItem({ title, kind, paths, file, snippet }: EntryLabel & { snippet?: string }): Item {
  return {
    label: `$(${kindWords(kind).icon}) ${inert(title)}`,
    description: inert(paths.join(', ')),
    detail: snippet ? inert(plainText(snippet)) : undefined,
    alwaysShow: true,
    file,
  };
}
