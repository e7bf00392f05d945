import { EventEmitter, type FileDecoration, ThemeColor, type Uri, window } from 'vscode';
import { lookOf } from '../../webview/looks';
import type { Pair } from '../pair';
import { describeHold } from '../text';

/** The editor drops what an event holds beyond 250. */
const URIS_PER_EVENT = 200;

export function claimDecorations(pair: Pair): void {
  const { repositories } = pair;
  const changes = new EventEmitter<Uri[]>();
  /** What the editor was last told of each file that it asked about. */
  const answered = new Map<string, { uri: Uri; summary: string }>();

  function decorationOf(uri: Uri): FileDecoration | undefined {
    const located = repositories.locate(uri);
    const [hold] = located?.repository.held.covering(located.path) ?? [];
    if (!located || !hold) return undefined;
    const { badge, color } = lookOf(located.repository.looks, hold.claim.agent);
    const tooltip = describeHold(hold, located.path);
    return { badge, tooltip, color: new ThemeColor(`pair.${color}`), propagate: true };
  }

  /** Names each file that differs. Refreshing all at once would erase the dots on parents. */
  function refresh(): void {
    const stale: Uri[] = [];
    for (const [key, { uri, summary }] of answered) {
      if (summarize(decorationOf(uri)) === summary) continue;
      answered.delete(key);
      stale.push(uri);
    }
    // A collapsed folder gets its dot only if the editor hears of the claim inside.
    const claimed = repositories.all.flatMap((repository) =>
      repository.roster.claims.flatMap(({ paths }) => paths.map((path) => repository.uriOf(path))),
    );
    const uris = [...stale, ...claimed.filter(({ path }) => !answered.has(path))];
    for (let start = 0; start < uris.length; start += URIS_PER_EVENT) {
      changes.fire(uris.slice(start, start + URIS_PER_EVENT));
    }
  }

  pair.own(
    changes,
    repositories.onDidChange(({ topic }) => topic === 'state' && refresh()),
    repositories.onDidChangeList(refresh),
    window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changes.event,
      provideFileDecoration(uri) {
        if (uri.scheme !== 'file') return undefined;
        const decoration = decorationOf(uri);
        answered.set(uri.path, { uri, summary: summarize(decoration) });
        return decoration;
      },
    }),
  );
}

function summarize(decoration: FileDecoration | undefined): string {
  return decoration ? `${decoration.badge} ${decoration.color?.id} ${decoration.tooltip}` : '';
}
