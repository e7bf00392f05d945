import { env, l10n, ProgressLocation, QuickPickItemKind, Uri, window } from 'vscode';
import { toPairError } from '../../core/base/errors';
import { headBranch } from '../../core/git/head';
import { isRemoteName, PERSON } from '../../core/state/model/participant';
import type { ShownClash } from '../../core/work/branches/conflicts';
import { type BranchWork, countFiles, describeBranch } from '../../webview/authors';
import { listOf } from '../../webview/phrases';
import { askToConfirm, askUntilTaken } from '../ask';
import { compareWithWorkingFiles } from '../journal-files';
import type { Pair } from '../pair';
import { saveFirst } from '../person/save-first';
import type { Repository } from '../repository';
import type { Target } from '../targets';
import { authorLabel, inert, showDone, shownName } from '../text';

const MOST_CLASHES_SHOWN = 8;

export function branchCommands(pair: Pair): void {
  const onBranch = (
    id: string,
    title: string,
    fits: (branch: BranchWork) => boolean,
    run: (target: Target, branch: BranchWork) => Promise<void>,
  ) =>
    pair.repositoryCommand(id, async (target) => {
      const branch = await chooseBranch(target, title, fits);
      if (branch) await run(target, branch);
    });
  const isOpen = ({ isParked, isMerged }: BranchWork) => !isParked && !isMerged;
  const isPublishable = ({ hasCommits, isMerged }: BranchWork) => hasCommits && !isMerged;

  onBranch('pair.showBranch', l10n.t('Show Changes'), ({ files }) => files > 0, showBranch);
  onBranch('pair.publishBranch', l10n.t('Publish Branch'), isPublishable, publish);
  onBranch('pair.parkBranch', l10n.t('Park Branch'), isOpen, (target, branch) =>
    park(pair, target, branch),
  );
  onBranch('pair.resumeBranch', l10n.t('Resume Branch'), ({ isParked }) => isParked, resume);
  pair.repositoryCommand('pair.moveToBranch', (target) => moveToBranch(pair, target));
  pair.repositoryCommand('pair.pull', ({ repository }) => pull(repository));
}

async function chooseBranch(
  { repository, branch: name }: Target,
  title: string,
  fits: (branch: BranchWork) => boolean,
) {
  const { branches } = repository.work;
  if (name !== undefined) return branches.find((branch) => branch.name === name);
  const items = branches.filter(fits).map((branch) => ({ ...itemOf(branch), branch }));
  if (items.length === 0) {
    return void window.showInformationMessage(
      l10n.t('There is no such branch. Move to Branch starts one.'),
    );
  }
  return (await window.showQuickPick(items, { title: repository.naming(title) }))?.branch;
}

function itemOf(branch: BranchWork) {
  return {
    label: inert(branch.name),
    description: `${authorLabel(branch.author)} · ${describeBranch(branch)}`,
  };
}

function showBranch({ repository, paths }: Target, { name, listed, files }: BranchWork) {
  const shown = (paths ?? listed.map(({ path }) => path)).map((path) => ({
    path,
    side: { withoutBranch: name },
  }));
  return compareWithWorkingFiles(
    repository,
    shown,
    l10n.t('Branch {0}', inert(name)),
    paths?.length ?? files,
  );
}

async function moveToBranch(pair: Pair, { repository, agent }: Target): Promise<void> {
  const title = repository.naming(l10n.t('Move to Branch'));
  const member = agent ?? (await pickMember(repository, title));
  if (member === undefined) return;
  const [trunk, { branches }] = [headBranch(repository.repo), repository.work];
  const items = [
    { label: l10n.t('New or Other Branch…') },
    { label: '', kind: QuickPickItemKind.Separator },
    ...branches
      .filter(({ isMerged }) => !isMerged)
      .map((each) => ({ ...itemOf(each), name: each.name })),
    ...(trunk ? [{ label: inert(trunk), description: 'HEAD', name: trunk }] : []),
  ];
  const placeHolder = l10n.t('Where do the commits of {0} go?', shownName(member));
  const picked = await window.showQuickPick<(typeof items)[number] & { name?: string }>(items, {
    title,
    placeHolder,
  });
  if (!picked) return;
  const move = (branch: string) => switchFor(repository, member, branch);
  if (picked.name !== undefined) return move(picked.name);
  await askUntilTaken(
    pair,
    { title, prompt: l10n.t('The name of a new, local or remote branch') },
    move,
  );
}

async function pickMember({ roster, work }: Repository, title: string) {
  const agents = roster.participants.map(({ name }) => name).filter((name) => !isRemoteName(name));
  const names = new Set([...work.authors.flatMap(({ author }) => author ?? []), ...agents, PERSON]);
  const items = [...names].map((name) => ({ label: authorLabel(name), name }));
  return (await window.showQuickPick(items, { title, placeHolder: l10n.t('Whose changes?') }))
    ?.name;
}

async function switchFor(repository: Repository, member: string, branch: string): Promise<void> {
  const done = await pastConflicts((keep) =>
    repository.perform('switch', { branch, for: member, keep }),
  );
  if (done) showDone(l10n.t('The commits of {0} now go to {1}', shownName(member), inert(branch)));
}

function resume({ repository }: Target, { name, author }: BranchWork): Promise<void> {
  return switchFor(repository, author, name);
}

async function park(pair: Pair, { repository }: Target, { name, members, listed }: BranchWork) {
  const working = members.filter(
    (member) => repository.participant(member)?.presence === 'working' && member !== PERSON,
  );
  const detail = l10n.t(
    '{0} is still working.',
    listOf(working.map((member) => shownName(member))),
  );
  const isMeant =
    working.length === 0 ||
    (await askToConfirm(l10n.t('Park {0}?', inert(name)), detail, l10n.t('Park Branch')));
  if (
    !isMeant ||
    !(await saveFirst(
      pair,
      repository,
      listed.map(({ path }) => path),
    ))
  )
    return;
  await repository.perform('park', { branch: name });
  showDone(l10n.t('Parked {0}', inert(name)));
}

async function publish({ repository }: Target, { name }: BranchWork): Promise<void> {
  const title = l10n.t('Pushing {0}', inert(name));
  const { remote, page } = await inProgress(title, () =>
    repository.perform('publish', { branch: name }),
  );
  showDone(l10n.t('Pushed {0} to {1}', inert(name), inert(remote)));
  if (page) await env.openExternal(Uri.parse(page));
}

async function pull(repository: Repository): Promise<void> {
  const pulled = await pastConflicts((keep) =>
    inProgress(l10n.t('Pulling'), () => repository.perform('pull', { keep })),
  );
  if (!pulled) return;
  const { written, upstream, from, to, branches } = pulled;
  const merged = branches.filter(({ isMerged }) => isMerged).map(({ name }) => inert(name));
  const outcome =
    from === to && written.length === 0
      ? l10n.t('Up to date with {0}.', inert(upstream))
      : l10n.t('Pulled from {0}, which changed {1}.', inert(upstream), countFiles(written.length));
  showDone(merged.length > 0 ? `${outcome} ${l10n.t('Merged: {0}', listOf(merged))}` : outcome);
}

function inProgress<Result>(title: string, work: () => Promise<Result>): Thenable<Result> {
  return window.withProgress({ location: ProgressLocation.Window, title }, work);
}

/** If `run` stops at conflicts, shows them, and offers to let the lines of this checkout stand. */
async function pastConflicts<Result>(
  run: (keep?: string[]) => PromiseLike<Result>,
): Promise<Result | undefined> {
  try {
    return await run();
  } catch (error) {
    const clashes = toPairError(error).details.clashes as ShownClash[] | undefined;
    if (!clashes) throw error;
    const places = clashes
      .slice(0, MOST_CLASHES_SHOWN)
      .map(({ path, line = 1, author, other }) =>
        l10n.t(
          '{0}: the lines of {1} conflict with {2}.',
          inert(`${path}:${line}`),
          shownName(author),
          inert(other),
        ),
      );
    const rest = clashes.length - places.length;
    const detail = [
      ...places,
      ...(rest > 0 ? [l10n.t('and {0} more', rest)] : []),
      l10n.t(
        'Their authors can settle this. If you keep these lines, they replace those of the other side.',
      ),
    ];
    const isKept = await askToConfirm(
      l10n.t('Nothing was changed.'),
      detail.join('\n'),
      l10n.t('Keep These Lines'),
    );
    return isKept ? run([...new Set(clashes.map(({ path }) => path))]) : undefined;
  }
}
