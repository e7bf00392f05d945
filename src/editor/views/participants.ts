import { basename, posix } from 'node:path';
import { l10n, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from 'vscode';
import { UNKNOWN } from '../../core/journal/by-author';
import { isRemoteName, PERSON } from '../../core/state/model/participant';
import type { ClaimView, ParticipantView } from '../../core/state/participants/roster';
import { isFolder } from '../../core/store/tree';
import {
  type AuthoredFile,
  type AuthorWork,
  countFiles,
  describeWork,
  showLineCounts,
} from '../../webview/authors';
import { lookOf } from '../../webview/looks';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { authorLabel, describePaths, inert, shownTime } from '../text';
import { branchNode } from './branches';
import { noteNode, registerTree, type TreeNode } from './tree';
import { turnNodes } from './turns';

/** An author with more rows than this starts folded, so that the others stay in sight. */
const MOST_UNFOLDED = 8;
/** Below an author's turns, a list of more files than this starts folded. */
const MOST_FILES_UNFOLDED = 3;
/** With more authors than this, all start folded. */
const CROWD = 5;
/** An author with more files than this has them by folder. */
const MOST_UNGROUPED = 100;
const PRESENCE_ICONS = {
  working: 'circle-large-filled',
  idle: 'circle-large-outline',
  gone: 'circle-slash',
};
const { None, Collapsed, Expanded } = TreeItemCollapsibleState;

/** Each participant with its turns, its uncommitted work and its claims. */
export function participantsView(pair: Pair): void {
  registerTree(pair, {
    id: 'pair.participants',
    topics: ['state', 'work'],
    roots(repository) {
      // A worktree that is open in this window lists its own.
      const isListedThere = (name: string) =>
        pair.repositories.all.some(
          ({ repo }) => repo.root === repository.participant(name)?.worktree,
        );
      const all = namesIn(repository).filter((name) => !isListedThere(name));
      const names = all.filter((name) => !all.includes(repository.participant(name)?.parent ?? ''));
      // Those who have left nothing but finished turns must not fold the others' rows.
      const past = repository.work.turns
        .map(({ author }) => author)
        .filter((name) => !all.includes(name));
      const mostUnfolded = (count: number) => (count > CROWD ? 0 : MOST_UNFOLDED);
      return [
        ...repository.problems.map((problem) => problemNode(repository, problem)),
        ...names.map((name) => authorNode(repository, name, mostUnfolded(names.length))),
        ...past.map((name) =>
          authorNode(repository, name, mostUnfolded(names.length + past.length)),
        ),
      ];
    },
  });
}

/** The person if they have anything to show, the agents that are here, then authors who have left, then the unknown author. */
function namesIn({ roster, work }: Repository): string[] {
  const withTurns = work.turns.filter(({ turns }) => turns.some((turn) => turn.isUncommitted));
  const authors = [...work.authors, ...work.branches, ...withTurns]
    .map(({ author = UNKNOWN }) => author)
    .sort();
  const isHolder = roster.claims.some(({ agent }) => agent === PERSON);
  const present = roster.participants.filter(({ name }) => name !== PERSON || isHolder);
  const names = new Set([...present.map(({ name }) => name), ...authors]);
  const rank = (name: string) => Number(name === UNKNOWN) - Number(name === PERSON);
  return [...names].sort((a, b) => rank(a) - rank(b));
}

/** What the participant says it is doing: the note of its latest claim, or else its prompt. */
export function noteOf(repository: Repository, name: string | undefined): string {
  const { claims } = repository.roster;
  const claim = claims.findLast(({ agent, note }) => agent === name && note !== '');
  return claim?.note ?? repository.participant(name)?.prompt ?? '';
}

function problemNode(repository: Repository, problem: string): TreeNode {
  const iconPath = new ThemeIcon('warning', new ThemeColor('list.warningForeground'));
  return { repository, item: { label: problem, tooltip: problem, iconPath } };
}

function roleOf(name: string): string {
  if (name === UNKNOWN) return 'unknown';
  if (isRemoteName(name)) return 'remote';
  return name === PERSON ? 'own' : 'other';
}

function authorNode(repository: Repository, name: string, mostUnfolded: number): TreeNode {
  const participant = repository.participant(name);
  const work = repository.work.authors.find(({ author = UNKNOWN }) => author === name);
  const claims = repository.roster.claims.filter(({ agent }) => agent === name);
  const paths = claims.flatMap((claim) => claim.paths);
  const turns = repository.work.turns.find(({ author }) => author === name);
  const branches = repository.work.branches.filter(({ author }) => author === name);
  const current = repository.work.branches.find(({ members }) => members.includes(name));
  const subagents = repository.roster.participants.filter(({ parent }) => parent === name);
  // Subagents, turns, and the files below them fold by themselves.
  const rows = Math.max(
    paths.length,
    branches.length,
    turns ? 1 : (work?.files ?? 0),
    Math.min(subagents.length, 1),
  );
  const isAgent = name !== PERSON && name !== UNKNOWN;
  const presence = participant?.presence ?? 'gone';

  const label = authorLabel(name);
  const note = noteOf(repository, name);
  const facts = [
    ...(isAgent ? [activityOf(participant), placeOf(participant)] : []),
    current && l10n.t('on {0}', inert(current.name, 80)),
    work && describeWork(work),
    (participant?.parent || note !== turns?.turns[0]?.prompt) && inert(note, 200),
  ];
  const description = facts.filter(Boolean).join(' · ');
  const color =
    name === UNKNOWN ? undefined : new ThemeColor(`pair.${lookOf(repository.looks, name).color}`);
  const ownIcon = isAgent ? PRESENCE_ICONS[presence] : name === PERSON ? 'account' : 'question';
  const icon = participant?.isRemote ? 'cloud' : ownIcon;
  const abilities = [
    paths.length > 0 && 'holder',
    work && 'author',
    isAgent && presence !== 'gone' && 'terminal',
  ];
  const folding = rows > mostUnfolded ? Collapsed : Expanded;

  const item: TreeItem = {
    // The editor keeps a row's folding by its id. A first file should unfold it, and a flood fold it.
    id: JSON.stringify([repository.repo.root, name, rows > 0 && folding]),
    label,
    description,
    tooltip: [label, description, ...remarksOn(name, participant)].filter(Boolean).join('\n'),
    iconPath: new ThemeIcon(icon, color),
    collapsibleState: rows === 0 ? None : folding,
    contextValue: [roleOf(name), ...abilities].filter(Boolean).join('.'),
  };
  const children = () => {
    const listed = new Set(work?.listed.map(({ path }) => path));
    const claimNodes = claims.flatMap((claim) =>
      claim.paths
        .filter((path) => !listed.has(path))
        .map((path) => claimNode(repository, claim, path)),
    );
    const branchNodes = branches.map((branch) => branchNode(repository, branch));
    const first = [
      ...subagents.map((each) => authorNode(repository, each.name, mostUnfolded)),
      ...branchNodes,
    ];
    if (!turns)
      return [...first, ...(work ? workNodes(repository, name, work) : []), ...claimNodes];
    const files = work ? [allFilesNode(repository, name, work)] : [];
    return [...first, ...turnNodes(repository, turns), ...files, ...claimNodes];
  };
  return { repository, agent: name, paths, item, children };
}

function remarksOn(name: string, participant: ParticipantView | undefined): string[] {
  if (name === UNKNOWN) {
    return [l10n.t('Made by a program without hooks, or before Pair was in use')];
  }
  if (!participant) return [];
  const { lastSeen, presence, isGuarded, isRemote, worktree } = participant;
  const active = l10n.t('Last active {0}', shownTime(lastSeen));
  const isUnguarded = name !== PERSON && presence !== 'gone' && !isGuarded && !isRemote;
  return [
    active,
    ...(worktree ? [l10n.t('Its lines and claims are in the worktree {0}', inert(worktree))] : []),
    ...(isUnguarded ? [l10n.t('Unguarded: only its claims protect its work')] : []),
  ];
}

function activityOf(participant: ParticipantView | undefined): string {
  const { presence = 'gone', waitingFor = [], isRemote } = participant ?? {};
  if (isRemote) return l10n.t('remote');
  if (waitingFor.length > 0) return l10n.t('waiting for {0}', describePaths(waitingFor));
  return { working: l10n.t('working'), idle: l10n.t('idle'), gone: l10n.t('gone') }[presence];
}

function placeOf(participant: ParticipantView | undefined): string | undefined {
  return participant?.worktree && l10n.t('in {0}', inert(basename(participant.worktree), 80));
}

function allFilesNode(repository: Repository, agent: string, work: AuthorWork): TreeNode {
  const folding = work.files > MOST_FILES_UNFOLDED ? Collapsed : Expanded;
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, agent, 'files', folding]),
    label: l10n.t('Uncommitted files'),
    description: String(work.files),
    iconPath: new ThemeIcon('files'),
    collapsibleState: folding,
    contextValue: `${roleOf(agent)}.folder`,
  };
  return { repository, agent, item, children: () => workNodes(repository, agent, work) };
}

function workNodes(
  repository: Repository,
  agent: string,
  { listed, files }: AuthorWork,
): TreeNode[] {
  const toNodes = (some: AuthoredFile[]) => some.map((file) => fileNode(repository, agent, file));
  if (listed.length <= MOST_UNGROUPED) return toNodes(listed);

  const folders = new Map<string, AuthoredFile[]>();
  for (const file of listed) {
    const folder = posix.dirname(file.path);
    if (!folders.get(folder)?.push(file)) folders.set(folder, [file]);
  }
  const nodes = [...folders].flatMap(([folder, inside]): TreeNode[] => {
    if (folder === '.' || inside.length === 1) return toNodes(inside);
    const paths = inside.map(({ path }) => path);
    const item: TreeItem = {
      id: JSON.stringify([repository.repo.root, agent, 'folder', folder]),
      label: inert(folder),
      description: countFiles(inside.length),
      iconPath: new ThemeIcon('folder'),
      collapsibleState: Collapsed,
      contextValue: `${roleOf(agent)}.folder`,
    };
    return [{ repository, agent, paths, changed: paths, item, children: () => toNodes(inside) }];
  });
  nodes.sort((a, b) => Number(!a.children) - Number(!b.children));
  const rest = files - listed.length;
  return rest > 0
    ? [...nodes, { ...noteNode(repository, l10n.t('and {0} more', rest)), agent }]
    : nodes;
}

function fileNode(repository: Repository, agent: string, file: AuthoredFile): TreeNode {
  const { path, status, isInferred } = file;
  const target = { repository, agent, paths: [path], changed: [path] };
  const folder = posix.dirname(path);
  const isClaimed = repository.held
    .covering(path)
    .some((held) => held.path === path && held.claim.agent === agent);
  const facts = [
    showLineCounts(file),
    status === 'deleted' && l10n.t('deleted'),
    folder !== '.' && inert(folder),
  ];
  const item: TreeItem = {
    resourceUri: repository.uriOf(path),
    description: facts.filter(Boolean).join(' · '),
    tooltip: isInferred ? `${inert(path)}\n${l10n.t('The author is inferred')}` : inert(path),
    iconPath: ThemeIcon.File,
    contextValue: `${roleOf(agent)}.file${isClaimed ? '.claim' : ''}`,
    command: { command: 'pair.showWork', title: l10n.t('Show Changes'), arguments: [target] },
  };
  return { ...target, item };
}

function claimNode(repository: Repository, claim: ClaimView, path: string): TreeNode {
  const target = { repository, agent: claim.agent, paths: [path] };
  const resourceUri = repository.uriOf(path);
  const folder = posix.dirname(path);
  const term = l10n.t('Claimed {0}, expires {1}', shownTime(claim.since), shownTime(claim.expires));
  const item: TreeItem = {
    resourceUri,
    description: [l10n.t('claimed'), folder !== '.' && inert(folder)].filter(Boolean).join(' · '),
    tooltip: [inert(path), inert(claim.note), term].filter(Boolean).join('\n'),
    iconPath: isFolder(resourceUri.fsPath) ? new ThemeIcon('folder-opened') : ThemeIcon.File,
    contextValue: `${roleOf(claim.agent)}.claim`,
    command: { command: 'pair.open', title: l10n.t('Open'), arguments: [target] },
  };
  return { ...target, changed: [path], item };
}
