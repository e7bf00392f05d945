import { commands, l10n, ThemeIcon, type TreeItem, TreeItemCollapsibleState, window } from 'vscode';
import { clip, MINUTE } from '../../../core/base/format';
import { safeLines } from '../../../core/base/safe-text';
import type { TimelineEntry } from '../../../core/state/folds/task';
import type { TaskView } from '../../../core/team/task-views';
import { coalesced } from '../../../live/coalesced';
import { listOf } from '../../../webview/phrases';
import { plainText } from '../../../webview/plain-text';
import {
  factsOf,
  hasFrozenDiff,
  type Mark,
  matchesSearch,
  rolesOf,
  roundsOf,
  stateMark,
  statusLine,
  statusMark,
  stepMark,
  wordsOf,
} from '../../../webview/team/task-words';
import { setContext } from '../../context-keys';
import type { Pair } from '../../pair';
import { perRepository } from '../../per-repository';
import type { Repository } from '../../repository';
import { inert, shownName, shownTime } from '../../text';
import { registerTree, type TreeNode } from '../../views/tree';
import type { Agenda } from '../agenda';
import { iconOf } from '../icons';
import { TEAM_LIMITS } from '../limits';
import type { TaskTarget } from './select';

const { Collapsed, Expanded } = TreeItemCollapsibleState;

type TaskNode = TreeNode & TaskTarget;

export function tasksView(pair: Pair, agenda: Agenda): void {
  const shown = new WeakMap<Repository, TaskView[]>();
  let search = '';
  const view = registerTree(pair, { id: 'pair.tasks', topics: [], roots });

  function roots(repository: Repository): TreeNode[] {
    const found = (shown.get(repository) ?? []).filter((task) => matchesSearch(task, search));
    const nodes = found.map((task) => taskNode(repository, task));
    const archived = nodes.filter(({ task }) => task.isArchived);
    if (search !== '' || archived.length === 0) return nodes;
    return [...nodes.filter(({ task }) => !task.isArchived), archiveNode(repository, archived)];
  }

  function redraw(): void {
    const tasks = pair.repositories.all.flatMap((repository) => shown.get(repository) ?? []);
    const isFruitless = search !== '' && !tasks.some((task) => matchesSearch(task, search));
    view.message = isFruitless ? l10n.t('No task matches.') : undefined;
    view.description = search === '' ? undefined : `“${inert(search, 40)}”`;
    setContext('pair.isSearchingTasks', search !== '');
    void view.redraw();
  }

  perRepository(pair, (repository) => {
    const load = coalesced(async () => {
      if (!view.visible) return;
      const hasTasks = agenda.of(repository).tasks.length > 0;
      const list = () => repository.inWorker('perform', 'task list', { archived: true });
      const tasks = hasTasks ? ((await list()) as TaskView[]) : [];
      if (JSON.stringify(tasks) === JSON.stringify(shown.get(repository))) return;
      shown.set(repository, tasks);
      redraw();
    });
    const loadNow = () => pair.inBackground(load);
    const loadSoon = coalesced(async () => loadNow(), TEAM_LIMITS.settleMs);
    // A task turns quiet with no event.
    const timer = setInterval(loadNow, MINUTE);
    const listeners = [
      agenda.onDidChange((change) => change.repository === repository && loadNow()),
      repository.onChange((topic) => topic !== 'board' && loadSoon()),
      view.onDidChangeVisibility(loadNow),
    ];
    return {
      dispose() {
        clearInterval(timer);
        for (const listener of listeners) listener.dispose();
      },
    };
  });

  function searchFor(text: string): void {
    search = text.trim();
    redraw();
  }
  pair.command('pair.clearTaskSearch', () => searchFor(''));
  pair.command('pair.searchTasks', async () => {
    await commands.executeCommand('pair.tasks.focus');
    const typed = await window.showInputBox({
      title: l10n.t('Search Tasks'),
      placeHolder: l10n.t('Words of a title, a state, a name or a reviewed file'),
      value: search,
      validateInput: (text) => void searchFor(text),
    });
    searchFor(typed ?? '');
  });
}

function archiveNode(repository: Repository, tasks: TreeNode[]): TreeNode {
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, 'archive']),
    label: l10n.t('Archived'),
    description: String(tasks.length),
    iconPath: new ThemeIcon('archive'),
    collapsibleState: Collapsed,
    contextValue: 'archive',
  };
  return { repository, item, children: () => tasks };
}

function taskNode(repository: Repository, task: TaskView): TaskNode {
  const target = { repository, task };
  const roles = rolesOf(task).map(({ role, name }) => `${shownName(name)} (${role})`);
  const stage = task.isArchived ? 'archived' : task.isOpen ? 'open' : 'closed';
  const isPaired = task.driver && task.navigator && !task.isArchived && task.state !== 'failed';
  const facts = factsOf(task);
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, task.id, stage]),
    label: inert(task.title, 40),
    description: statusLine(task),
    tooltip: [
      task.title,
      `${task.id} · ${statusLine(task)}`,
      ...roles,
      ...facts.map(({ text }) => text),
    ]
      .map((line) => inert(line))
      .join('\n'),
    accessibilityInformation: { label: `${inert(task.title)}, ${statusLine(task)}` },
    iconPath: iconOf(statusMark(task)),
    collapsibleState: Collapsed,
    contextValue: ['task', stage, isPaired && 'paired', task.review?.diff && 'diff']
      .filter(Boolean)
      .join('.'),
  };

  async function children(): Promise<TreeNode[]> {
    const { timeline } = await repository.inWorker('readTask', task.id);
    const people = {
      icon: 'organization',
      text: listOf(roles) || l10n.t('Nobody has taken it'),
    };
    const rounds = roundsOf(timeline).map(([round, entries]) => roundNode(target, round, entries));
    // A narrow sidebar cuts the status off the task's own row.
    const status = { ...statusMark(task), text: statusLine(task) };
    return [...[status, people, ...facts].map((fact) => factNode(repository, fact)), ...rounds];
  }
  return { ...target, item, children };
}

function factNode(repository: Repository, fact: Mark): TreeNode {
  const label = inert(fact.text);
  return { repository, item: { label, tooltip: label, iconPath: iconOf(fact) } };
}

function roundNode(
  target: TaskTarget & { task: TaskView },
  round: number,
  entries: TimelineEntry[],
): TreeNode {
  const { repository, task } = target;
  const isLatest = round === task.round;
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, task.id, round, isLatest]),
    label: l10n.t('Round {0}', round),
    description: (isLatest ? statusMark(task) : stateMark(entries.at(-1)?.state ?? task.state))
      .text,
    iconPath: new ThemeIcon('list-ordered'),
    collapsibleState: isLatest ? Expanded : Collapsed,
  };
  return { repository, item, children: () => entries.map((entry) => stepNode(target, entry)) };
}

function stepNode(ofTask: TaskTarget, entry: TimelineEntry): TaskNode {
  const target = { ...ofTask, event: entry.event };
  const mark = stepMark(entry.step);
  const label = `${shownName(entry.by)} ${inert(mark.text)}`;
  const words = wordsOf(entry);
  const time = shownTime(entry.at);
  const command = hasFrozenDiff(entry) ? 'pair.openFrozenDiff' : 'pair.showTask';
  const item: TreeItem = {
    label,
    description: inert(plainText(words), 200),
    tooltip: [`${label}, ${time}`, ...safeLines(clip(plainText(words), 1500))].join('\n').trimEnd(),
    iconPath: iconOf(mark),
    contextValue: hasFrozenDiff(entry) ? 'step.diff' : 'step',
    command: { command, title: l10n.t('Open'), arguments: [target] },
  };
  return { ...target, item };
}
