import { l10n, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from 'vscode';
import { PairError, toPairError } from '../../core/base/errors';
import { coalesced } from '../../live/coalesced';
import type { Topic } from '../../webview/protocol';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import type { Target } from '../targets';
import { Redraws } from './redraws';

/** Redrawing a tree waits this long, so that a burst of changes is drawn once. */
const SETTLE_MS = 80;

/** A row of a tree. It is also the target of the commands in its menu. */
export interface TreeNode extends Target {
  item: TreeItem;
  children?(): TreeNode[] | Promise<TreeNode[]>;
}

interface TreeDefinition {
  id: string;
  /** The changes that redraw it. */
  topics: Topic[];
  roots(repository: Repository): TreeNode[] | Promise<TreeNode[]>;
}

/** Registers a tree view. With several repositories, each that has rows becomes a group. */
export function registerTree(pair: Pair, { id, topics, roots }: TreeDefinition) {
  const { repositories } = pair;
  const redraws = new Redraws();
  const redraw = coalesced(async () => redraws.request(), SETTLE_MS);

  async function topLevel(): Promise<TreeNode[]> {
    const { all } = repositories;
    const groups = await Promise.all(all.map(async (each) => ({ each, rows: await roots(each) })));
    if (all.length === 1) return groups[0]?.rows ?? [];
    return groups.filter(({ rows }) => rows.length > 0).map(({ each, rows }) => group(each, rows));
  }

  const view = window.createTreeView<TreeNode>(id, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: redraws.event,
      getTreeItem: ({ item }) => item,
      getChildren(node) {
        redraws.noteDrawing();
        return rowsOrNone(pair, () => (node ? (node.children?.() ?? []) : topLevel()));
      },
    },
  });
  pair.own(
    view,
    redraws,
    view.onDidChangeVisibility(({ visible }) => visible && redraws.noteOpening()),
    repositories.onDidChangeList(redraw),
    repositories.onDidChange(({ topic }) => topics.includes(topic) && redraw()),
  );
  return Object.assign(view, { redraw });
}

/** Registers a command that needs its row. The editor passes none while it draws the tree anew. */
export function rowCommand<Row>(pair: Pair, id: string, run: (row: Row) => unknown): void {
  pair.command(id, (row?: Row) => {
    if (!row) throw new PairError('refused', l10n.t('The list has just changed. Try again.'));
    return run(row);
  });
}

/** The editor would toast the failure, as of a repository that is being deleted, at each redraw. */
export async function rowsOrNone<Row>(pair: Pair, read: () => Row[] | Promise<Row[]>) {
  try {
    return await read();
  } catch (error) {
    pair.log.error(toPairError(error).message);
    return [];
  }
}

/** A row that only says something, and stands for no files. */
export function noteNode(repository: Repository, label: string): TreeNode {
  return { repository, changed: [], item: { label } };
}

function group(repository: Repository, rows: TreeNode[]): TreeNode {
  const item = new TreeItem(repository.name, TreeItemCollapsibleState.Expanded);
  item.id = repository.repo.root;
  item.tooltip = repository.repo.root;
  item.iconPath = new ThemeIcon('repo');
  item.contextValue = 'repository';
  return { repository, item, children: () => rows };
}
