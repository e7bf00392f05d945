import { l10n, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { HeldPath } from '../../core/claims/claim';
import { PERSON } from '../../core/participants/participant';
import type { Roster } from '../../core/participants/roster';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { describeHold, describePaths, inert, shownName } from '../text';

const MOST_IN_TOOLTIP = 10;

export function statusBarItem(pair: Pair): void {
  const { repositories } = pair;
  const item = window.createStatusBarItem('pair.status', StatusBarAlignment.Left);
  item.name = 'Pair';
  item.command = 'workbench.view.extension.pair';

  /** An agent's claim on the file in the editor. */
  function holdInTheWay(): HeldPath | undefined {
    const uri = window.activeTextEditor?.document.uri;
    const located = uri && repositories.locate(uri);
    return located?.repository.held
      .covering(located.path)
      .find(({ claim }) => claim.agent !== PERSON);
  }

  function show(repository: Repository): void {
    const { roster, problems } = repository;
    const hold = holdInTheWay();
    const label = hold ? l10n.t('Claimed by {0}', shownName(hold.claim.agent)) : summarize(roster);
    const calmIcon = problems.length > 0 ? 'warning' : 'organization';
    item.text = `$(${hold ? 'lock' : calmIcon}) ${label ?? 'Pair'}`;
    item.accessibilityInformation = { label: label ? l10n.t('Pair: {0}', label) : 'Pair' };
    item.backgroundColor = hold && new ThemeColor('statusBarItem.warningBackground');
    const lines = [
      l10n.t('Pair in {0}', inert(repository.name)),
      ...(hold ? [describeHold(hold)] : []),
      ...problems,
      ...roster.claims.map(({ agent, paths }) => `${shownName(agent)}: ${describePaths(paths)}`),
    ];
    item.tooltip = lines.slice(0, MOST_IN_TOOLTIP).join('\n');
    item.show();
  }

  const update = () => (repositories.current ? show(repositories.current) : item.hide());
  pair.own(
    item,
    repositories.onDidChange(({ topic }) => topic === 'state' && update()),
    repositories.onDidChangeCurrent(update),
    window.onDidChangeActiveTextEditor(update),
  );
}

/** Undefined when nobody is there. */
function summarize({ participants, claims }: Roster): string | undefined {
  const agents = participants.filter((each) => each.name !== PERSON && each.presence !== 'gone');
  const claimed = claims.reduce((sum, { paths }) => sum + paths.length, 0);
  if (agents.length + claimed === 0) return undefined;
  return [
    agents.length === 1 ? l10n.t('1 agent') : l10n.t('{0} agents', agents.length),
    claimed === 1 ? l10n.t('1 claim') : l10n.t('{0} claims', claimed),
  ].join(' · ');
}
