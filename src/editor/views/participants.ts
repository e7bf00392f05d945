import { posix } from 'node:path';
import { env, l10n, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from 'vscode';
import { PERSON } from '../../core/participants/participant';
import type { ClaimView, ParticipantView } from '../../core/participants/roster';
import { isFolder } from '../../live/is-folder';
import { lookOf } from '../../webview/looks';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { describePaths, inert } from '../text';
import { registerTree, type TreeNode } from './tree';

/** A participant who holds more than this starts folded, so that the others stay in sight. */
const MOST_UNFOLDED = 20;
const PRESENCE_ICONS = {
  working: 'circle-large-filled',
  idle: 'circle-large-outline',
  gone: 'circle-slash',
};

export function participantsView(pair: Pair): void {
  registerTree(pair, {
    id: 'pair.participants',
    topics: ['state'],
    roots: (repository) => [
      ...repository.problems.map((problem) => problemNode(repository, problem)),
      ...repository.roster.participants.map((each) => participantNode(repository, each)),
    ],
  });
}

function problemNode(repository: Repository, problem: string): TreeNode {
  const iconPath = new ThemeIcon('warning', new ThemeColor('list.warningForeground'));
  return { repository, item: { label: problem, tooltip: problem, iconPath } };
}

function participantNode(repository: Repository, participant: ParticipantView): TreeNode {
  const { name, presence } = participant;
  const isPerson = name === PERSON;
  const claims = repository.roster.claims.filter(({ agent }) => agent === name);
  const paths = claims.flatMap((claim) => claim.paths);
  const color = new ThemeColor(`pair.${lookOf(repository.looks, name).color}`);
  const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
  const folding = paths.length > MOST_UNFOLDED ? Collapsed : Expanded;
  const label = isPerson ? l10n.t('You') : inert(name, 40);
  const description = [isPerson ? '' : activityOf(participant), inert(claims.at(-1)?.note ?? '')]
    .filter(Boolean)
    .join(' · ');

  const item: TreeItem = {
    // The editor keeps a row's folding by its id, and a first claim should unfold it.
    id: JSON.stringify([repository.repo.root, name, paths.length > 0]),
    label,
    description,
    tooltip: [label, description, l10n.t('Last active {0}', time(participant.lastSeen))]
      .filter(Boolean)
      .join('\n'),
    iconPath: new ThemeIcon(isPerson ? 'account' : PRESENCE_ICONS[presence], color),
    collapsibleState: paths.length === 0 ? None : folding,
    contextValue: `${isPerson ? 'own' : 'other'}.${paths.length > 0 ? 'holder' : 'participant'}`,
  };
  const children = () =>
    claims.flatMap((claim) => claim.paths.map((path) => claimNode(repository, claim, path)));
  return { repository, agent: name, paths, item, children };
}

function activityOf({ presence, waitingFor }: ParticipantView): string {
  if (waitingFor.length > 0) return l10n.t('waiting for {0}', describePaths(waitingFor));
  return { working: l10n.t('working'), idle: l10n.t('idle'), gone: l10n.t('gone') }[presence];
}

function claimNode(repository: Repository, claim: ClaimView, path: string): TreeNode {
  const target = { repository, agent: claim.agent, paths: [path] };
  const resourceUri = repository.uriOf(path);
  const folder = posix.dirname(path);
  const term = l10n.t('Claimed {0}, expires {1}', time(claim.since), time(claim.expires));
  const item: TreeItem = {
    resourceUri,
    description: folder === '.' ? undefined : inert(folder),
    tooltip: [inert(path), inert(claim.note), term].filter(Boolean).join('\n'),
    iconPath: isFolder(resourceUri.fsPath) ? new ThemeIcon('folder-opened') : ThemeIcon.File,
    contextValue: `${claim.agent === PERSON ? 'own' : 'other'}.claim`,
    command: { command: 'pair.open', title: l10n.t('Open'), arguments: [target] },
  };
  return { ...target, item };
}

let timeFormat: Intl.DateTimeFormat | undefined;

function time(milliseconds: number): string {
  timeFormat ??= new Intl.DateTimeFormat(env.language, { dateStyle: 'short', timeStyle: 'short' });
  // Anyone can write a time that no date can hold.
  return Number.isNaN(new Date(milliseconds).getTime()) ? '?' : timeFormat.format(milliseconds);
}
