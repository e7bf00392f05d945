import { posix } from 'node:path';
import { commands, EventEmitter, l10n, ThemeColor, ThemeIcon, type TreeItem, window } from 'vscode';
import { PairError } from '../../core/base/errors';
import type { Version } from '../../core/journal/records';
import { coalesced } from '../../live/coalesced';
import { showLineCounts } from '../../webview/authors';
import { lookOf } from '../../webview/looks';
import { listOf } from '../../webview/phrases';
import { askToConfirm } from '../ask';
import { compareWithWorkingFiles, journalUri } from '../journal-files';
import type { Pair } from '../pair';
import { saveFirst } from '../person/save-first';
import type { Located } from '../repositories';
import { ago, authorLabel, inert, showDone, shownName, shownTime } from '../text';
import { restoreLost } from '../work/restore';
import { rowCommand, rowsOrNone } from './tree';

const SETTLE_MS = 80;

interface VersionNode extends Located {
  version: Version;
}

/** The recorded versions of the file in the editor. */
export function historyView(pair: Pair): void {
  const { repositories } = pair;
  const changes = new EventEmitter<void>();
  let shown: Located | undefined;
  let nodes: VersionNode[] = [];
  let drawn = '';

  // While a tree is drawn anew its buttons have no row, so that happens only for a difference.
  const redraw = coalesced(async () => {
    if (!view.visible) return;
    nodes = await versionNodes();
    const rows = JSON.stringify(nodes.map(itemOf).map(({ command: _command, ...look }) => look));
    if (rows !== drawn) changes.fire();
    drawn = rows;
  }, SETTLE_MS);

  async function versionNodes(): Promise<VersionNode[]> {
    const file = shown;
    const versions = file?.repository.isInUse
      ? await rowsOrNone(pair, () => file.repository.inWorker('versionsOf', file.path))
      : [];
    view.description = file && inert(posix.basename(file.path));
    const nothing = file
      ? l10n.t('No version of this file is recorded.')
      : l10n.t('Open a file to see its versions.');
    view.message = versions.length === 0 ? nothing : undefined;
    return file ? versions.map((version) => ({ ...file, version })) : [];
  }

  const view = window.createTreeView<VersionNode>('pair.history', {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: itemOf,
      getChildren: (node) => (node ? [] : nodes),
    },
  });

  function followEditor(): void {
    const document = window.activeTextEditor?.document;
    if (shown && !repositories.all.includes(shown.repository)) shown = undefined;
    shown = (document && repositories.locateDocument(document)) ?? repositories.shown ?? shown;
    void redraw();
  }
  pair.own(
    view,
    changes,
    view.onDidChangeVisibility(redraw),
    repositories.onDidChangeCurrent(followEditor),

    repositories.onDidChange(
      ({ repository, topic }) => topic === 'work' && repository === shown?.repository && redraw(),
    ),
  );

  pair.repositoryCommand('pair.showHistory', async ({ repository, paths: [path] = [] }) => {
    if (!repository.isInUse) {
      throw new PairError('refused', l10n.t('Pair records nothing here until it is set up.'));
    }
    if (path !== undefined) shown = { repository, path };
    void redraw();
    await commands.executeCommand('pair.history.focus');
  });
  rowCommand(pair, 'pair.showVersion', showVersion);
  rowCommand(
    pair,
    'pair.compareVersion',
    ({ repository, path, version: { number } }: VersionNode) =>
      compareWithWorkingFiles(
        repository,
        [{ path, side: { version: number } }],
        l10n.t('Version {0} ↔ Now', number),
      ),
  );
  rowCommand(pair, 'pair.restoreVersion', (node: VersionNode) => restoreVersion(pair, node));
  rowCommand(pair, 'pair.restoreLost', ({ repository, path, version }: VersionNode) =>
    restoreLost(pair, repository, [path], version.time),
  );
}

function itemOf(node: VersionNode): TreeItem {
  const { version, repository } = node;
  const { author, cause, number, time, losses = [] } = version;
  const isBaseline = cause === 'head';
  const causes = {
    undo: l10n.t('undo'),
    restore: l10n.t('restore'),
    assign: l10n.t('assigned'),
    head: '',
  };
  const victims = listOf(losses.map((loss) => shownName(loss.author)));
  const facts = [
    ago(time),
    !isBaseline && showLineCounts(version),
    cause && causes[cause],
    victims && !cause && l10n.t('overwrote {0}', victims),
    version.mode === undefined && l10n.t('no file'),
    l10n.t('version {0}', number),
    version.turn !== undefined && l10n.t('turn {0}', version.turn),
    version.isOverLimit && l10n.t('too large to record'),
  ];
  const label = isBaseline ? l10n.t('HEAD') : authorLabel(author);
  const description = facts.filter(Boolean).join(' · ');
  const color =
    author === undefined
      ? undefined
      : new ThemeColor(`pair.${lookOf(repository.looks, author).color}`);
  const icon = victims && !cause ? 'warning' : 'circle-filled';
  return {
    id: JSON.stringify([repository.repo.root, node.path, number]),
    label,
    description,
    tooltip: [label, description, shownTime(time)].join('\n'),
    iconPath: isBaseline ? new ThemeIcon('git-commit') : new ThemeIcon(icon, color),
    contextValue: victims && !version.isDeliberate ? 'version.loss' : 'version',
    command: { command: 'pair.showVersion', title: l10n.t('Show Changes'), arguments: [node] },
  };
}

/** What the version changed. */
async function showVersion({ repository, path, version }: VersionNode): Promise<void> {
  const before = journalUri(repository, path, { before: version.number });
  const after = journalUri(repository, path, { version: version.number });
  const title = l10n.t('{0} (Version {1})', posix.basename(path), version.number);
  await commands.executeCommand('vscode.diff', before, after, title);
}

async function restoreVersion(
  pair: Pair,
  { repository, path, version }: VersionNode,
): Promise<void> {
  if (!(await saveFirst(pair, repository, [path]))) return;
  const question = l10n.t('Restore version {0} of {1}?', version.number, inert(path));
  const detail = l10n.t(
    'The whole file becomes that version. What it holds now stays in File History.',
  );
  if (!(await askToConfirm(question, detail, l10n.t('Restore')))) return;
  await repository.perform('restore', { paths: [path], version: version.number });
  showDone(l10n.t('Restored {0}', path));
}
