import { commands } from 'vscode';

const sent = new Map<string, boolean | number>();

/** Sets a key that the manifest's `when` clauses read. */
export function setContext(key: string, value: boolean | number): void {
  if (sent.get(key) === value) return;
  sent.set(key, value);
  void commands.executeCommand('setContext', key, value);
}
