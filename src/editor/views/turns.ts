import { l10n, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from 'vscode';
import type { AuthorTurns, ShownTurn, TurnFile } from '../../live/turns';
import { describeWork } from '../../webview/authors';
import { checkResult, describeUnlisted, turnState, turnTitle } from '../../webview/work/turn-words';
import type { Repository } from '../repository';
import { iconOf } from '../team/icons';
import { ago, inert, shownTime } from '../text';
import { fileItem } from './file-item';
import { noteNode, type TreeNode } from './tree';

/** Earlier turns are folded into one row, so that the other authors stay in sight. */
const MOST_IN_SIGHT = 5;
/** A longer label would push the turn's facts out of the sidebar. */
const LONGEST_LABEL = 36;
const { Collapsed } = TreeItemCollapsibleState;

/** The rows for an author's turns, newest first. */
export function turnNodes(repository: Repository, own: AuthorTurns): TreeNode[] {
  const { author, turns, unlisted } = own;
  const nodes = turns.map((turn) => turnNode(repository, turn));
  if (unlisted > 0) nodes.push(noteNode(repository, describeUnlisted(unlisted)));
  if (nodes.length <= MOST_IN_SIGHT + 1) return nodes;

  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, author, 'earlier']),
    label: l10n.t('Earlier turns'),
    description: String(turns.length + unlisted - MOST_IN_SIGHT),
    iconPath: new ThemeIcon('ellipsis'),
    collapsibleState: Collapsed,
  };
  const children = () => nodes.slice(MOST_IN_SIGHT);
  return [...nodes.slice(0, MOST_IN_SIGHT), { repository, turn: 'several', item, children }];
}

function turnNode(repository: Repository, turn: ShownTurn): TreeNode {
  const { id, author, isUncommitted, listed, files } = turn;
  const title = turnTitle(turn, shownTime);
  const [state, check] = [turnState(turn), checkResult(turn)];
  const number = l10n.t('turn {0}', id);
  const facts = [ago(turn.time), describeWork(turn), check?.text, state.text, number];
  const tooltip = [
    inert(title),
    [number, shownTime(turn.start), describeWork(turn), state.text].join(' · '),
    check && `${check.text}: ${inert(turn.check?.command ?? '')}`,
  ];
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, author, 'turn', id]),
    label: inert(title, LONGEST_LABEL),
    description: facts.filter(Boolean).join(' · '),
    tooltip: tooltip.filter(Boolean).join('\n'),
    iconPath: iconOf(isUncommitted && check ? check : state),
    collapsibleState: Collapsed,
    contextValue: isUncommitted ? 'turn' : undefined,
  };
  const rest = files - listed.length;
  const children = () => [
    ...listed.map((file) => fileNode(repository, turn, file)),
    ...(rest > 0 ? [noteNode(repository, l10n.t('and {0} more', rest))] : []),
  ];
  return { repository, agent: author, turn: id, item, children };
}

function fileNode(repository: Repository, turn: ShownTurn, file: TurnFile): TreeNode {
  const { path } = file;
  const target = { repository, agent: turn.author, turn: turn.id, paths: [path], changed: [path] };

  const command = turn.isUncommitted
    ? { command: 'pair.showTurn', title: l10n.t('Show Changes') }
    : { command: 'pair.open', title: l10n.t('Open') };
  const item: TreeItem = {
    ...fileItem(repository, file),
    contextValue: turn.isUncommitted ? 'turnFile' : undefined,
    command: { ...command, arguments: [target] },
  };
  return { ...target, item };
}
