import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, EventEmitter, l10n, ProgressLocation, Uri, window, workspace } from 'vscode';
import { relativeToRepo } from '../../core/base/paths';
import { shellWord } from '../../core/base/safe-text';
import { ownInstallation } from '../../hosts/launcher';
import type { SetupReport } from '../../hosts/setup/apply';
import type { Diagnosis } from '../../hosts/setup/diagnose';
import { SETUP_NAMES, type SetupName } from '../../hosts/signs';
import { listOf } from '../../webview/phrases';
import { setContext } from '../context-keys';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { isOnTerminalPath } from '../terminal-path';
import { asMarkdown, inert, shownName } from '../text';

const SCHEME = 'pair-report';
const WALKTHROUGH_LOAD_MS = 300;

export function setupCommands(pair: Pair): void {
  const uri = Uri.from({ scheme: SCHEME, path: '/Pair Setup.md' });
  const changes = new EventEmitter<Uri>();
  let report = l10n.t('Run **Pair: Check Setup** for a new report.');

  async function showFindings(repository: Repository, setup?: SetupReport): Promise<void> {
    const diagnosis = await busy(() => repository.inWorker('diagnose', isOnTerminalPath()));
    const title = `# ${l10n.t('Pair in {0}', asMarkdown(repository.name))}`;
    report = [title, ...(setup ? stepLines(setup) : []), ...findingLines(diagnosis)].join('\n');
    changes.fire(uri);
    await commands
      .executeCommand('markdown.showPreview', uri)
      .then(undefined, () => window.showTextDocument(uri));
  }

  /** Ticks the walkthrough's step for starting agents. */
  const listener = pair.repositories.onDidChange(({ repository }) => {
    const guarded = repository.roster.participants.filter(
      (each) => each.isGuarded && !each.isRemote,
    );
    if (guarded.length < 2) return;
    listener.dispose();
    setContext('pair.hasTwoGuarded', true);
  });

  pair.own(
    listener,
    changes,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: () => report,
    }),
  );
  pair.repositoryCommand('pair.checkSetup', ({ repository }) => showFindings(repository));
  pair.repositoryCommand('pair.setUpAgents', async ({ repository }) => {
    const hosts = await pickHosts(repository);
    if (!hosts) return;
    const plan = await busy(() => repository.inWorker('planSetup', { hosts }));
    const isNews = plan.changes.length > 0 || !repository.isInUse;
    if (isNews && !(await confirmPlan(repository, plan))) return;
    const applied = await busy(() => repository.inWorker('applySetup', { hosts }));
    setContext('pair.isSetUp', true);
    await showFindings(repository, applied);
  });
  pair.repositoryCommand('pair.removeSetup', ({ repository }) => removeSetup(repository));
  pair.command('pair.getStarted', () => openWalkthrough(`${pair.context.extension.id}#start`));
}

/** The editor loads extensions' walkthroughs when it first needs one, and meanwhile shows its own. */
async function openWalkthrough(id: string): Promise<void> {
  const open = () => commands.executeCommand('workbench.action.openWalkthrough', id);
  const before = window.tabGroups.activeTabGroup.activeTab;
  await open();
  await sleep(WALKTHROUGH_LOAD_MS);
  const tab = window.tabGroups.activeTabGroup.activeTab;
  if (tab?.label.includes('Pair')) return;
  if (tab && tab !== before && tab.input === undefined) await window.tabGroups.close(tab);
  await open();
}

function busy<Result>(work: () => Promise<Result>): Thenable<Result> {
  return window.withProgress({ location: ProgressLocation.Window, title: 'Pair' }, work);
}

async function pickHosts(repository: Repository): Promise<SetupName[] | undefined> {
  const plan = (hosts: SetupName[]) => repository.inWorker('planSetup', { hosts });
  const [installed, all] = await busy(() => Promise.all([plan([]), plan([...SETUP_NAMES])]));
  const items = all.hosts.map(({ name, title }) => {
    const picked = installed.hosts.some((host) => host.name === name);
    return { label: title, description: picked ? l10n.t('installed') : undefined, picked, name };
  });
  const options = {
    title: l10n.t('Set Up Agents'),
    canPickMany: true,
    ignoreFocusOut: true,
  } as const;
  let placeHolder = l10n.t('Which hosts do you use in {0}?', inert(repository.name));
  for (;;) {
    const chosen = await window.showQuickPick(items, { ...options, placeHolder });
    // Enter on a row does not tick it.
    if (chosen?.length !== 0) return chosen?.map(({ name }) => name);
    placeHolder = l10n.t('Tick at least one host, with a click or Space');
  }
}

function changeLines({ changes }: SetupReport): string[] {
  return changes.map(({ action, file }) => {
    const shown = inert(shortened(file));
    return {
      create: l10n.t('Create {0}', shown),
      update: l10n.t('Update {0}', shown),
      delete: l10n.t('Delete {0}', shown),
    }[action];
  });
}

async function shownJournalFolder(repository: Repository): Promise<string> {
  const folder = await repository.inWorker('journalFolder');
  return inert(relativeToRepo(repository.repo, folder) ?? shortened(folder));
}

async function confirmPlan(repository: Repository, plan: SetupReport): Promise<boolean> {
  const paragraphs = [
    changeLines(plan).join('\n'),
    plan.changes.length > 0 && l10n.t('Your other settings in these files stay as they are.'),
    l10n.t(
      'From now on Pair keeps a copy of each version of your changed files for 30 days, on this machine, in {0}. It copies no file that git ignores. Remove Setup stops this.',
      await shownJournalFolder(repository),
    ),
  ];
  const titles = listOf(plan.hosts.map(({ title }) => title));
  const question = repository.naming(l10n.t("Add Pair's hooks and tools to {0}?", titles));
  const options = { modal: true, detail: paragraphs.filter(Boolean).join('\n\n') };
  return (await window.showInformationMessage(question, options, l10n.t('Set Up'))) !== undefined;
}

async function removeSetup(repository: Repository): Promise<void> {
  const plan = await busy(() => repository.inWorker('planSetup', { isRemoval: true }));
  const running = repository.roster.participants
    .filter(({ isGuarded, isRemote, presence }) => isGuarded && !isRemote && presence !== 'gone')
    .map(({ name }) => shownName(name));
  const paragraphs = [
    changeLines(plan).join('\n'),
    l10n.t('The editor stops recording until you set Pair up again. Your own files do not change.'),
    l10n.t(
      'You can also delete what Pair stored: the copies and authors of changed files in {0}, and the board, tasks, claims and config in .pair. Overwritten work can then no longer be restored. Memory stays.',
      await shownJournalFolder(repository),
    ),
    running.length > 0 &&
      l10n.t('Close these sessions first, or their hooks go on recording: {0}', listOf(running, 5)),
  ];
  const [keep, erase] = [l10n.t('Remove'), l10n.t('Remove and Delete Data')];
  const question = l10n.t('Remove the setup of Pair from {0}?', inert(repository.name));
  const options = { modal: true, detail: paragraphs.filter(Boolean).join('\n\n') };
  const chosen = await window.showWarningMessage(question, options, keep, erase);
  if (!chosen) return;

  const { hosts } = await busy(() =>
    repository.inWorker('removeSetup', { deletesStored: chosen === erase }),
  );
  const left = new Set(hosts.flatMap(({ problems, notes }) => [...problems, ...notes]));
  const done = l10n.t('The editor has stopped recording in {0}.', inert(repository.name));
  const show = left.size > 0 ? window.showWarningMessage : window.showInformationMessage;
  void show([done, ...[...left].map((text) => inert(shortened(text)))].join(' '));
}

/** The editor's terminals have `pair`, where the doctor would spell out its runtime and script. */
function shortened(text: string): string {
  const { runtime, script } = ownInstallation();
  return text
    .replaceAll(`${shellWord(runtime)} ${shellWord(script)}`, 'pair')
    .replaceAll(`${homedir()}/`, '~/');
}

function stepLines({ hosts }: SetupReport): string[] {
  const items = hosts.flatMap(({ title, changes, problems, steps, notes }) => {
    const restart = changes.length > 0 ? [l10n.t('Restart the sessions that are open here.')] : [];
    // Nothing else can help until its files are written.
    const remarks = problems.length > 0 ? problems : [...steps, ...restart, ...notes];
    return remarks.map((text) => `- **${asMarkdown(title)}:** ${asMarkdown(shortened(text))}`);
  });
  return section(l10n.t('Next steps'), items);
}

function findingLines({ findings }: Diagnosis): string[] {
  const titles = { problem: l10n.t('Problems'), note: l10n.t('Notes'), ok: l10n.t('In order') };
  return Object.entries(titles).flatMap(([level, title]) => {
    const items = findings
      .filter((finding) => finding.level === level)
      .map(({ subject, message, fix }) => {
        const advice =
          fix === undefined ? '' : `  \n  ${l10n.t('Fix: {0}', asMarkdown(shortened(fix)))}`;
        return `- **${asMarkdown(subject)}:** ${asMarkdown(shortened(message))}${advice}`;
      });
    return section(title, items);
  });
}

function section(title: string, items: string[]): string[] {
  return items.length > 0 ? ['', `## ${title}`, '', ...items] : [];
}
