import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, EventEmitter, l10n, ProgressLocation, Uri, window, workspace } from 'vscode';
import { shellWord } from '../../core/base/safe-text';
import { ownInstallation } from '../../hosts/launcher';
import type { SetupReport } from '../../hosts/setup/apply';
import type { Diagnosis } from '../../hosts/setup/diagnose';
import { SETUP_NAMES, type SetupName } from '../../hosts/signs';
import { listOf } from '../../webview/phrases';
import { setContext } from '../context-keys';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { asMarkdown, inert } from '../text';

const SCHEME = 'pair-report';
const WALKTHROUGH_LOAD_MS = 300;

export function setupCommands(pair: Pair): void {
  const uri = Uri.from({ scheme: SCHEME, path: '/Pair Setup.md' });
  const changes = new EventEmitter<Uri>();
  let report = l10n.t('Run **Pair: Check Setup** for a new report.');

  async function showFindings(repository: Repository, setup?: SetupReport): Promise<void> {
    const diagnosis = await busy(() => repository.inWorker('diagnose'));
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
    if (plan.changes.length > 0 && !(await confirmPlan(plan))) return;
    const applied = await busy(() => repository.inWorker('applySetup', { hosts }));
    setContext('pair.isSetUp', true);
    await showFindings(repository, applied);
  });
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

async function confirmPlan({ changes, hosts }: SetupReport): Promise<boolean> {
  const lines = changes.map(({ action, file }) => {
    const shown = inert(shortened(file));
    return {
      create: l10n.t('Create {0}', shown),
      update: l10n.t('Update {0}', shown),
      delete: l10n.t('Delete {0}', shown),
    }[action];
  });
  const detail = [...lines, '', l10n.t('Your other settings in these files stay as they are.')];
  const titles = listOf(hosts.map(({ title }) => title));
  const question = l10n.t("Add Pair's hooks and tools to {0}?", titles);
  const options = { modal: true, detail: detail.join('\n') };
  return (await window.showInformationMessage(question, options, l10n.t('Set Up'))) !== undefined;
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
    const remarks = [...problems, ...steps, ...restart, ...notes];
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
