import { workspace } from 'vscode';

export function openedFolders(): string[] {
  return (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}
