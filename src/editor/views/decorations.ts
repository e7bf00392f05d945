import { EventEmitter, type FileDecoration, l10n, ThemeColor, type Uri, window } from 'vscode';
import { lookOf } from '../../webview/looks';
import { listOf } from '../../webview/phrases';
import type { Pair } from '../pair';
import type { Located } from '../repositories';
import { describeHold, shownName } from '../text';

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
    if (!located) return undefined;
    if (!hold) return touchDecoration(located) ?? remoteDecoration(located);
    const { badge, color } = lookOf(located.repository.looks, hold.claim.agent);
    const tooltip = describeHold(hold, located.path);
    // A dot that came up from the files inside would replace the claimed folder's own badge.
    const propagate = hold.path === located.path;
    return { badge, tooltip, color: new ThemeColor(`pair.${color}`), propagate };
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
    repositories.onDidChange(({ topic }) => (topic === 'state' || topic === 'work') && refresh()),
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

/** Lighter than a claim's: small letters, no colour, and no dot on the folders above. */
function touchDecoration({ repository, path }: Located): FileDecoration | undefined {
  const agents = repository.work.touches.get(path);
  if (!agents?.[0]) return undefined;
  return {
    badge: lookOf(repository.looks, agents[0]).badge.toLowerCase(),
    tooltip: l10n.t('Touched by {0}', listOf(agents.map((agent) => shownName(agent)))),
  };
}

function remoteDecoration({ repository, path }: Located): FileDecoration | undefined {
  const [hold] = repository.heldElsewhere.covering(path);
  return hold && { badge: '☁', tooltip: describeHold(hold, path) };
}

function summarize(decoration: FileDecoration | undefined): string {
  return decoration ? `${decoration.badge} ${decoration.color?.id} ${decoration.tooltip}` : '';
}
