import {
  commands,
  l10n,
  ProgressLocation,
  type QuickPickItem,
  QuickPickItemKind,
  window,
} from 'vscode';
import { SECOND } from '../../core/base/format';
import { SYNC_STATUS_FILE } from '../../core/state/model/files';
import { watchPairFiles } from '../../core/store/watch';
import { ALL_KINDS, SYNC_KINDS } from '../../core/sync/kinds';
import { type SyncStatus, syncStatus } from '../../core/sync/status';
import { coalesced } from '../../live/coalesced';
import { translated } from '../../webview/l10n';
import { listOf } from '../../webview/phrases';
import { askToConfirm } from '../ask';
import { setContext } from '../context-keys';
import type { Pair } from '../pair';
import { perRepository } from '../per-repository';
import type { Repository } from '../repository';
import type { StatusMark } from '../status-marks';
import { ago, inert, showDone } from '../text';
import type { Background } from './background';

const RESTART_MS = 30 * SECOND;

export function syncFeatures(pair: Pair, background: Background): void {
  const syncing = new Set<Repository>();

  function setSyncing(repository: Repository, isOn: boolean): void {
    if (isOn === syncing.has(repository)) return;
    if (isOn) syncing.add(repository);
    else syncing.delete(repository);
    setContext('pair.isSyncOn', syncing.size > 0);
    pair.inBackground(() =>
      isOn ? keepSyncing(repository) : background.run(repository, 'stopSyncing'),
    );
  }

  function keepSyncing(repository: Repository): Promise<void> {
    return background.run(repository, 'keepSyncing').catch((error) => {
      pair.log.error(error);
      syncing.delete(repository);
      setTimeout(() => followers.get(repository)?.update(), RESTART_MS);
    });
  }

  const followers = perRepository(pair, (repository) => {
    const read = coalesced(async () => {
      if (!followers.has(repository)) return;
      const status = syncStatus(repository.context);
      setSyncing(repository, status.isOn);
      pair.statusMarks.set('sync', repository, markOf(status));
    });
    const update = () => pair.inBackground(read);
    const watcher = watchPairFiles(repository.repo, [SYNC_STATUS_FILE], update);
    update();
    return {
      update,
      dispose() {
        watcher.close();
        setSyncing(repository, false);
      },
    };
  });

  pair.repositoryCommand('pair.turnSyncOn', async ({ repository }) => {
    const wishes = await askWishes(repository);
    if (!wishes) return;
    const turnOn = (yes?: true) =>
      whileSyncing(() => background.perform(repository, 'sync on', { ...wishes, yes }));
    const { isConfirmed, disclosure } = await turnOn();
    if (!isConfirmed) {
      const question = l10n.t('Sync this checkout with your team?');
      // A dialog drops the indents that make the lists.
      const detail = disclosure.replace(/^ {2}/gm, '• ');
      if (!(await askToConfirm(question, detail, l10n.t('Turn Sync On')))) return;
      await turnOn(true);
    }
    report(repository, l10n.t('Sync is on'));
  });

  pair.repositoryCommand('pair.turnSyncOff', async ({ repository }) => {
    await background.perform(repository, 'sync off', {});
    showDone(l10n.t('Sync is off'));
  });

  pair.repositoryCommand('pair.syncNow', ({ repository }) => exchange(repository));

  async function exchange(repository: Repository, restore?: true): Promise<void> {
    const { sent, received } = await whileSyncing(() =>
      background.perform(repository, 'sync', { restore }),
    );
    report(repository, l10n.t('Sent {0}, received {1}', sent, received));
  }

  function report(repository: Repository, success: string): void {
    const { problem } = syncStatus(repository.context);
    if (!problem) return void showDone(success);
    const remedies = problem.code === 'rewritten' ? [l10n.t('Overwrite That Ref')] : [];
    void window
      .showWarningMessage(inert(problem.message), ...remedies)
      .then((chosen) => (chosen ? pair.attempt(() => exchange(repository, true)) : undefined));
  }

  pair.repositoryCommand('pair.showSyncStatus', async ({ repository }) => {
    const status = syncStatus(repository.context);
    const chosen = await window.showQuickPick(statusItems(status), {
      title: summaryOf(status),
      placeHolder: status.isOn ? lastExchangeOf(status) : undefined,
    });
    if (chosen?.command) await commands.executeCommand(chosen.command, { repository });
  });
}

function whileSyncing<Result>(work: () => Promise<Result>): Thenable<Result> {
  return window.withProgress({ location: ProgressLocation.Window, title: l10n.t('Syncing') }, work);
}

/** Undefined when the person backs out. */
async function askWishes(repository: Repository) {
  const title = l10n.t('Turn Sync On');
  const status = syncStatus(repository.context);
  const remotes = Array.from(await repository.inWorker('remotes'), ([name, address]) => {
    return { label: inert(name), description: inert(address), name };
  }).sort((a, b) => Number(b.name === status.remote) - Number(a.name === status.remote));
  const placeHolder = l10n.t('The remote that stores and relays');
  const remote =
    remotes.length > 1 ? await window.showQuickPick(remotes, { title, placeHolder }) : remotes[0];
  // With no remote at all, the operation says what to do.
  if (!remote) return remotes.length === 0 ? {} : undefined;

  const items = ALL_KINDS.map((kind) => ({
    label: translated(kind),
    description: translated(SYNC_KINDS[kind].holds),
    name: kind,
    picked: status.isOn ? status.kinds.includes(kind) : SYNC_KINDS[kind].isOnByDefault,
  }));
  const chosen = await window.showQuickPick(items, {
    title,
    placeHolder: l10n.t('What may leave this machine'),
    canPickMany: true,
  });
  if (!chosen) return undefined;
  const switches = items.map((item) => [item.name, chosen.includes(item)] as const);
  return { remote: remote.name, ...Object.fromEntries(switches) };
}

function markOf(status: SyncStatus): StatusMark | undefined {
  if (!status.isOn) return undefined;
  if (!status.problem) return { icon: 'cloud', text: summaryOf(status) };
  const text = l10n.t('Sync: {0}', inert(status.problem.message));
  // Sync resumes by itself when the network is back, so this is no warning.
  return { icon: 'sync-ignored', text, isProblem: status.problem.code !== 'offline' };
}

function summaryOf({ isOn, remote = '', person = '' }: SyncStatus): string {
  if (!isOn) return l10n.t('Sync is off');
  return l10n.t('Syncing through {0} as {1}', inert(remote), inert(person));
}

function lastExchangeOf({ lastExchange, hasUnsent }: SyncStatus): string {
  if (lastExchange === undefined) return l10n.t('No exchange yet');
  const age = ago(lastExchange);
  return hasUnsent
    ? l10n.t('Last exchange {0}. Some events wait to be sent.', age)
    : l10n.t('Last exchange {0}', age);
}

function statusItems({
  isOn,
  kinds,
  problem,
  peers,
}: SyncStatus): (QuickPickItem & { command?: string })[] {
  if (!isOn) return [{ label: `$(cloud) ${l10n.t('Turn Sync On…')}`, command: 'pair.turnSyncOn' }];
  const peerItems = peers.map(({ person, lastHeard, problem: fault }) => ({
    label: `$(${fault ? 'warning' : 'account'}) ${inert(person)}`,
    description: lastHeard ? l10n.t('heard {0}', ago(lastHeard)) : undefined,
    detail: fault && inert(fault),
  }));
  return [
    {
      label: `$(${problem ? 'warning' : 'sync'}) ${l10n.t('Sync Now')}`,
      detail: problem && inert(problem.message),
      command: 'pair.syncNow',
    },
    {
      label: `$(settings) ${l10n.t('Change What Is Sent…')}`,
      description: listOf(kinds.map(translated)),
      command: 'pair.turnSyncOn',
    },
    { label: `$(circle-slash) ${l10n.t('Turn Sync Off')}`, command: 'pair.turnSyncOff' },
    { label: l10n.t('Other checkouts'), kind: QuickPickItemKind.Separator },
    ...peerItems,
  ];
}
