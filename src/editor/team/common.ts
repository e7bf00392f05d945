import { commands, type Disposable, ThemeColor, ThemeIcon, window } from 'vscode';
import type { Mark } from '../../webview/team/task-words';
import type { Pair } from '../pair';
import type { Repository } from '../repository';

const TONE_COLORS = {
  good: 'charts.green',
  caution: 'list.warningForeground',
  bad: 'list.errorForeground',
};

export function iconOf({ icon, tone }: Omit<Mark, 'text'>): ThemeIcon {
  return new ThemeIcon(icon, tone && new ThemeColor(TONE_COLORS[tone]));
}

const contexts = new Map<string, boolean>();

export function setContext(key: string, value: boolean): void {
  if ((contexts.get(key) ?? false) === value) return;
  contexts.set(key, value);
  void commands.executeCommand('setContext', key, value);
}

/** Keeps one of something for each open repository, and disposes of it when that closes. */
export function perRepository<Kept extends Disposable>(
  pair: Pair,
  create: (repository: Repository) => Kept,
): ReadonlyMap<Repository, Kept> {
  const kept = new Map<Repository, Kept>();
  function keepOnly(open: Repository[]): void {
    for (const [repository, each] of kept) {
      if (open.includes(repository)) continue;
      kept.delete(repository);
      each.dispose();
    }
    for (const repository of open) {
      if (!kept.has(repository)) kept.set(repository, create(repository));
    }
  }
  pair.own(
    pair.repositories.onDidChangeList(() => keepOnly(pair.repositories.all)),
    { dispose: () => keepOnly([]) },
  );
  return kept;
}

interface Question {
  title: string;
  prompt?: string;
  placeHolder?: string;
  value?: string;
}

/**
 * Asks for a text until `use` has taken it, or the person gives up. A text that is refused, or for
 * which `use` gives false, comes back to be changed.
 */
export async function askUntilTaken(
  pair: Pair,
  question: Question,
  use: (text: string) => Promise<unknown>,
): Promise<void> {
  let value = question.value;
  for (let isTaken = false; !isTaken; ) {
    value = await window.showInputBox({ ...question, value, ignoreFocusOut: true });
    const text = value?.trim();
    if (!text) return;
    await pair.attempt(async () => {
      isTaken = (await use(text)) !== false;
    });
  }
}
