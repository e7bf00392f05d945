import { l10n, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from 'vscode';
import type { Reference } from '../../../core/memory/read';
import { listOf } from '../../../webview/phrases';
import { kindWords } from '../../../webview/team/memory-words';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert, shownName } from '../../text';
import { registerTree, rowCommand, type TreeNode } from '../../views/tree';
import { type Library, openEntry, type Shelf } from './library';

/** A kind with more entries than this starts folded, so that the others stay in sight. */
const MOST_UNFOLDED = 12;
const { None, Collapsed, Expanded } = TreeItemCollapsibleState;

interface EntryTarget {
  repository: Repository;
  id: string;
}

export function memoryView(pair: Pair, library: Library): void {
  const view = registerTree(pair, {
    id: 'pair.memory',
    topics: [],
    roots: (repository) => library.of(repository).map((shelf) => shelfNode(repository, shelf)),
  });
  pair.own(
    library.onDidChange(view.redraw),
    // No watcher sees another program edit an entry in place.
    view.onDidChangeVisibility(({ visible }) => {
      for (const repository of visible ? pair.repositories.all : []) library.reload(repository);
    }),
  );

  rowCommand(pair, 'pair.openMemory', async ({ repository, id }: EntryTarget) => {
    const { file } = await library.background.perform(repository, 'memory get', { id });
    await openEntry(repository, file);
  });
  const moves = [
    ['pair.archiveMemory', 'memory archive'],
    ['pair.restoreMemory', 'memory restore'],
  ] as const;
  for (const [command, operation] of moves) {
    rowCommand(pair, command, async ({ repository, id }: EntryTarget) => {
      await library.background.perform(repository, operation, { id });
      library.reload(repository);
    });
  }
}

function shelfNode(repository: Repository, { name, count, first }: Shelf): TreeNode {
  const isSuperseded = name === 'superseded';
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, name]),
    label: isSuperseded ? l10n.t('Archived or merged') : kindWords(name).many,
    description: String(count),
    collapsibleState: isSuperseded || count > MOST_UNFOLDED ? Collapsed : Expanded,
  };
  const rest: TreeItem = {
    label: l10n.t('Search for the other {0}…', count - first.length),
    iconPath: new ThemeIcon('search'),
    command: { command: 'pair.searchMemory', title: l10n.t('Search'), arguments: [{ repository }] },
  };
  const children = () => [
    ...first.map((entry) => entryNode(repository, entry)),
    ...(count > first.length ? [{ repository, item: rest }] : []),
  ];
  return { repository, item, children };
}

function entryNode(repository: Repository, entry: Shelf['first'][number]): TreeNode & EntryTarget {
  const { id, title, kind, author, editedBy = [], paths, backlinks, supersededBy } = entry;
  const writers = listOf([...(author ? [author] : []), ...editedBy].map(shownName));
  const item: TreeItem = {
    ...openingItem(repository, entry),
    id: JSON.stringify([repository.repo.root, id, supersededBy]),
    description: [writers, inert(paths.join(', '))].filter(Boolean).join(' · '),
    tooltip: [inert(title), inert(paths.join(', ')), writers && l10n.t('By {0}', writers)]
      .filter(Boolean)
      .join('\n'),
    iconPath: new ThemeIcon(kindWords(kind).icon),
    collapsibleState: backlinks.length > 0 ? Collapsed : None,
    contextValue: supersededBy ? 'superseded' : 'entry',
  };
  const backlinkNode = (from: Reference): TreeNode => {
    const look = { description: l10n.t('links here'), iconPath: new ThemeIcon('references') };
    return { repository, item: { ...openingItem(repository, from), ...look } };
  };
  return { repository, id, item, children: () => backlinks.map(backlinkNode) };
}

function openingItem(repository: Repository, { id, title }: Reference): TreeItem {
  const target: EntryTarget = { repository, id };
  const command = { command: 'pair.openMemory', title: l10n.t('Open'), arguments: [target] };
  return { label: inert(title), command };
}
