import { EventEmitter, l10n, Range, Uri, window, workspace } from 'vscode';
import { PairError } from '../../../core/base/errors';
import { framed, oneLine } from '../../../core/base/safe-text';
import { attachmentPath } from '../../../core/state/board/event';
import type { Task, TaskSummary } from '../../../core/state/folds/task';
import type { TaskView } from '../../../core/team/task-views';
import { coalesced } from '../../../live/coalesced';
import {
  factsOf,
  rolesOf,
  roundsOf,
  statusLine,
  stepMark,
  wordsOf,
} from '../../../webview/team/task-words';
import type { Pair } from '../../pair';
import { perRepository } from '../../per-repository';
import { shownTime } from '../../text';
import type { Agenda } from '../agenda';
import { TEAM_LIMITS } from '../limits';
import { type TaskTarget, taskCommand } from './select';

const SCHEME = 'pair-task';

/** A task's timeline and its frozen diffs, as read-only documents. */
export function taskDocuments(pair: Pair, agenda: Agenda): void {
  const changes = new EventEmitter<Uri>();

  async function provideTextDocumentContent(uri: Uri): Promise<string> {
    const { root = '', id = '', event } = JSON.parse(uri.query) as Record<string, string>;
    // A restored tab asks before the repositories are open.
    if (pair.repositories.all.length === 0) await pair.repositories.discover();
    const repository = pair.repositories.at(root);
    if (!repository) throw new PairError('no-repo', l10n.t('Its repository is not open.'));
    if (event) return (await repository.perform('task diff', { id, event })).patch;
    return timelineText(await repository.perform('task show', { id })).lines.join('\n');
  }

  function refresh(): void {
    for (const { uri, languageId } of workspace.textDocuments) {
      if (uri.scheme === SCHEME && languageId !== 'diff') changes.fire(uri);
    }
  }

  pair.own(
    changes,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent,
    }),
    agenda.onDidChange(refresh),
  );
  // An edit makes an approval stale, and posts nothing.
  const refreshSoon = coalesced(async () => refresh(), TEAM_LIMITS.settleMs);
  perRepository(pair, (repository) =>
    repository.onChange((topic) => topic !== 'board' && refreshSoon()),
  );

  const any = () => true;
  taskCommand(pair, 'pair.showTask', any, async ({ repository, task, event = '' }) => {
    const { lineOf } = timelineText(await repository.perform('task show', { id: task.id }));
    const line = lineOf.get(event) ?? 0;
    const uri = uriOf({ repository, task }, `${task.id} timeline.txt`);
    await window.showTextDocument(uri, { selection: new Range(line, 0, line, 0) });
  });

  const isFrozen = (task: TaskSummary) => task.review?.diff !== undefined;
  taskCommand(pair, 'pair.openFrozenDiff', isFrozen, async (target) => {
    const { repository, task } = target;
    // Asked here first, since the editor would bury the cause of a failure in its own words.
    const { event, round } = await repository.perform('task diff', {
      id: task.id,
      event: target.event,
    });
    await window.showTextDocument(uriOf({ ...target, event }, `${task.id} round ${round}.diff`));
  });
}

function uriOf({ repository, task, event }: TaskTarget, name: string): Uri {
  const query = JSON.stringify({ root: repository.repo.root, id: task.id, event });
  return Uri.from({ scheme: SCHEME, path: `/${name}`, query });
}

function timelineText(task: Task & TaskView): { lines: string[]; lineOf: Map<string, number> } {
  const roles = rolesOf(task).map(({ role, name }) => `${name} (${role})`);
  const facts = factsOf(task).map(({ text }) => text);
  const lines = [task.title, [statusLine(task), ...roles].join(' · '), ...facts].map(oneLine);
  const lineOf = new Map<string, number>();
  for (const [round, entries] of roundsOf(task.timeline)) {
    lines.push('', l10n.t('Round {0}', round));
    for (const entry of entries) {
      const time = shownTime(entry.at);
      const words = wordsOf(entry);
      lines.push('');
      lineOf.set(entry.event, lines.length);
      lines.push(
        oneLine(`${entry.by} ${stepMark(entry.step).text} · ${time}`),
        ...(words ? framed(words).split('\n') : []),
        ...(entry.attachments ?? []).map((each) => `  ${oneLine(attachmentPath(each))}`),
      );
    }
  }
  return { lines, lineOf };
}
