import { l10n, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from 'vscode';
import {
  type AuthoredFile,
  type BranchWork,
  describeBranch,
  describeWork,
} from '../../webview/authors';
import type { Repository } from '../repository';
import { inert } from '../text';
import { fileItem } from './file-item';
import { noteNode, type TreeNode } from './tree';

const { None, Collapsed } = TreeItemCollapsibleState;

/** A branch under its author, with the files that its commits change. */
export function branchNode(repository: Repository, branch: BranchWork): TreeNode {
  const { name, files, listed, isParked, isMerged } = branch;
  const description = [describeBranch(branch), files > 0 && describeWork(branch)]
    .filter(Boolean)
    .join(' · ');
  const state = isMerged ? 'merged' : isParked ? 'parked' : 'open';
  const icons = { merged: 'git-merge', parked: 'archive', open: 'git-branch' };
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, 'branch', name, files > 0]),
    label: inert(name),
    description,
    tooltip: `${inert(name)}\n${description}`,
    iconPath: new ThemeIcon(icons[state]),
    collapsibleState: files > 0 ? Collapsed : None,
    contextValue: `branch-${state}`,
  };
  const children = () => [
    ...listed.map((file) => fileNode(repository, name, file)),
    ...(files > listed.length
      ? [noteNode(repository, l10n.t('and {0} more', files - listed.length))]
      : []),
  ];
  return { repository, branch: name, item, children };
}

function fileNode(repository: Repository, branch: string, file: AuthoredFile): TreeNode {
  const { path } = file;
  const target = { repository, branch, paths: [path] };

  const item: TreeItem = {
    ...fileItem(repository, file),
    command: { command: 'pair.showBranch', title: l10n.t('Show Changes'), arguments: [target] },
  };
  return { ...target, item };
}
