import { posix } from 'node:path';
import { ThemeIcon, type TreeItem } from 'vscode';
import { showLineCounts } from '../../webview/authors';
import type { Repository } from '../repository';
import { inert } from '../text';

/** The row of a changed file, with its line counts and its folder. */
export function fileItem(
  repository: Repository,
  file: { path: string; added: number; removed: number },
): TreeItem {
  const folder = posix.dirname(file.path);
  const facts = [showLineCounts(file), folder !== '.' && inert(folder)];
  return {
    resourceUri: repository.uriOf(file.path),
    description: facts.filter(Boolean).join(' · '),
    tooltip: inert(file.path),
    iconPath: ThemeIcon.File,
  };
}
