import { l10n, MarkdownString, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { HeldPath } from '../../core/state/model/claim';
import { PERSON } from '../../core/state/model/participant';
import type { Roster } from '../../core/state/participants/roster';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { asMarkdown, describeHold, describePaths, inert, shownName, shownTime } from '../text';

const SHOW_SIDEBAR = 'workbench.view.extension.pair';
const MOST_IN_TOOLTIP = 10;

export function statusBarItem(pair: Pair): void {
  const { repositories } = pair;
  const item = window.createStatusBarItem('pair.status', StatusBarAlignment.Left);
  item.name = 'Pair';

  /** An agent's claim on the file in the editor. */
  function holdInTheWay(): HeldPath | undefined {
    const uri = window.activeTextEditor?.document.uri;
    const located = uri && repositories.locate(uri);
    return located?.repository.held
      .covering(located.path)
      .find(({ claim }) => claim.agent !== PERSON);
  }

  function show(repository: Repository): void {
    const { roster, problems, work } = repository;
    const marks = pair.statusMarks.of(repository);
    const hold = holdInTheWay();
    const alert = alertOf(repository, hold);
    const label = alert?.label ?? summarize(roster);
    const hasProblem = problems.length > 0 || marks.some(({ isProblem }) => isProblem);
    const icon = alert?.icon ?? (hasProblem ? 'warning' : 'organization');
    item.text = [`$(${icon})`, label ?? 'Pair', ...marks.map((mark) => `$(${mark.icon})`)].join(
      ' ',
    );
    item.accessibilityInformation = { label: label ? l10n.t('Pair: {0}', label) : 'Pair' };
    item.backgroundColor = alert && new ThemeColor(`statusBarItem.${alert.level}Background`);
    item.command = alert?.command ?? SHOW_SIDEBAR;

    const lines = [
      l10n.t('Pair in {0}', inert(repository.name)),
      ...(alert ? [alert.detail] : []),
      ...problems,
      ...marks.map(({ text }) => text),
      ...roster.claims.map(({ agent, paths }) => `${shownName(agent)}: ${describePaths(paths)}`),
    ];
    const actions = [
      work.pausedUntil === undefined
        ? `[${l10n.t('Pause Guard…')}](command:pair.pauseGuard)`
        : `[${l10n.t('Resume Guard')}](command:pair.resumeGuard)`,
      `[${l10n.t('Check Setup')}](command:pair.checkSetup)`,
    ];
    const text = lines.slice(0, MOST_IN_TOOLTIP).map(asMarkdown).join('  \n');
    const tooltip = new MarkdownString(`${text}\n\n${actions.join(' · ')}`);
    tooltip.isTrusted = {
      enabledCommands: ['pair.pauseGuard', 'pair.resumeGuard', 'pair.checkSetup'],
    };
    item.tooltip = tooltip;
    item.show();
  }

  const update = () => (repositories.current ? show(repositories.current) : item.hide());
  pair.own(
    item,
    repositories.onDidChange(({ topic }) => (topic === 'state' || topic === 'work') && update()),
    repositories.onDidChangeCurrent(update),
    pair.statusMarks.onDidChange(update),
    window.onDidChangeActiveTextEditor(update),
  );
}

interface Alert {
  icon: string;
  label: string;
  detail: string;
  level: 'warning' | 'error';
  command?: string;
}

/** What matters more than the counts, if anything does. */
function alertOf({ work }: Repository, hold: HeldPath | undefined): Alert | undefined {
  const { pausedUntil, fault } = work;
  if (pausedUntil !== undefined) {
    const detail = l10n.t('Nothing is refused until {0}. Click to resume.', shownTime(pausedUntil));
    const label = l10n.t('Guard paused');
    return { icon: 'debug-pause', label, detail, level: 'warning', command: 'pair.resumeGuard' };
  }
  if (fault) {
    const detail = l10n.t(
      'A call went through unguarded at {0}: {1}',
      shownTime(fault.at),
      fault.message,
    );
    const label = l10n.t('Guard failing');
    return { icon: 'error', label, detail, level: 'error', command: 'pair.checkSetup' };
  }
  if (!hold) return undefined;
  const label = l10n.t('Claimed by {0}', shownName(hold.claim.agent));
  return { icon: 'lock', label, detail: describeHold(hold), level: 'warning' };
}

/** Undefined when nobody is there. */
function summarize({ participants, claims }: Roster): string | undefined {
  const agents = participants.filter(
    (each) => each.name !== PERSON && each.presence !== 'gone' && !each.isRemote,
  );
  const claimed = claims.reduce(
    (sum, { paths, isRemote }) => sum + (isRemote ? 0 : paths.length),
    0,
  );
  if (agents.length + claimed === 0) return undefined;
  return [
    agents.length === 1 ? l10n.t('1 agent') : l10n.t('{0} agents', agents.length),
    ...(claimed > 0 ? [claimed === 1 ? l10n.t('1 claim') : l10n.t('{0} claims', claimed)] : []),
  ].join(' · ');
}
