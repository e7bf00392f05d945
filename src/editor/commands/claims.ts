import { l10n, window } from 'vscode';
import { toPairError } from '../../core/base/errors';
import { coveredBy } from '../../core/base/overlap';
import { relativeToRepo } from '../../core/base/paths';
import type { HeldPath } from '../../core/state/model/claim';
import { PERSON } from '../../core/state/model/participant';
import type { InputOf } from '../../operations/table';
import { askToConfirm } from '../ask';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { type Target, targetsOf } from '../targets';
import { describeHold, describePaths, inert, showDone } from '../text';

const MOST_LISTED = 10;

export function claimCommands(pair: Pair): void {
  pair.repositoryCommand('pair.claim', async (selected) => {
    for (const { repository, paths = [] } of selected.paths ? [selected] : await askWhat(pair)) {
      const { claimed } = await repository.perform('claim', { paths });
      showDone(repository.naming(l10n.t('Claimed {0}', describePaths(claimed))));
      warnOfNested(pair, repository, claimed);
    }
  });

  pair.repositoryCommand('pair.release', async ({ repository, paths: selected }) => {
    const own = allHolds(repository).filter(({ claim }) => claim.agent === PERSON);
    const paths = selected ?? (await pickHolds(own, repository.naming(l10n.t('Release')), true));
    if (paths) await release(repository, { paths });
  });

  pair.repositoryCommand('pair.forceRelease', async ({ repository, paths: selected }) => {
    const others = allHolds(repository).filter(({ claim }) => claim.agent !== PERSON);
    const title = repository.naming(l10n.t('Release by Force'));
    const paths = selected ?? (await pickHolds(others, title, false));
    if (paths) await forceRelease(repository, paths);
  });
}

function warnOfNested({ repositories }: Pair, outer: Repository, claimed: string[]): void {
  const isClaimed = coveredBy(outer.repo, claimed);
  const nested = repositories.all
    .flatMap(({ repo }) => relativeToRepo(outer.repo, repo.root) || [])
    .filter(isClaimed);
  if (nested.length === 0) return;
  void window.showWarningMessage(
    l10n.t(
      'The claim leaves out {0}: a nested repository has its own claims.',
      describePaths(nested),
    ),
  );
}

/** Ends only the claims that the person was shown, and asks again if one has changed hands. */
async function forceRelease(repository: Repository, paths: string[]): Promise<void> {
  const holds = paths.flatMap((path) =>
    path === '.' ? allHolds(repository) : repository.held.overlapping(path),
  );
  if (holds.length === 0) return release(repository, { paths: [] });
  if (!(await confirmForce(repository, [...new Set(holds)]))) return;
  const holders = [...new Set(holds.map(({ claim }) => claim.agent))];
  try {
    await release(repository, { paths, force: true, holders });
  } catch (error) {
    if (!toPairError(error).details.hasChangedHands) throw error;
    await repository.refresh();
    await forceRelease(repository, paths);
  }
}

/** The file in the editor, or else whatever the person picks. */
async function askWhat({ repositories }: Pair): Promise<Target[]> {
  const { shown } = repositories;
  if (shown) return [{ repository: shown.repository, paths: [shown.path] }];
  const picked = await window.showOpenDialog({
    defaultUri: repositories.current?.uriOf(''),
    canSelectMany: true,
    openLabel: l10n.t('Claim'),
  });
  return picked ? targetsOf(repositories, picked) : [];
}

function allHolds({ held, roster }: Repository): HeldPath[] {
  const paths = new Set(roster.claims.flatMap((claim) => claim.paths));
  return [...new Set([...paths].flatMap((path) => held.covering(path)))];
}

/** Undefined when the person backs out. With one claim or none there is nothing to ask. */
async function pickHolds(holds: HeldPath[], title: string, picked: boolean) {
  if (holds.length <= 1) return holds.map(({ path }) => path);
  const items = holds.map((hold) => {
    return { label: inert(hold.path), description: describeHold(hold), picked, path: hold.path };
  });
  const options = { title, canPickMany: true, matchOnDescription: true } as const;
  const chosen = await window.showQuickPick(items, options);
  return chosen?.length ? chosen.map(({ path }) => path) : undefined;
}

function confirmForce(repository: Repository, holds: HeldPath[]): Promise<boolean> {
  const lines = holds
    .slice(0, MOST_LISTED)
    .map((each) => `${inert(each.path)} · ${describeHold(each)}`);
  if (holds.length > MOST_LISTED) lines.push(l10n.t('and {0} more', holds.length - MOST_LISTED));
  const detail = [...lines, '', l10n.t('The holder is told on the board. No file changes.')];
  const question = l10n.t('End the claim on {0}?', describePaths(holds.map(({ path }) => path)));
  return askToConfirm(repository.naming(question), detail.join('\n'), l10n.t('Release by Force'));
}

async function release(repository: Repository, input: InputOf<'release'>): Promise<void> {
  // To the operation, no paths means all of them.
  const result = input.paths?.length ? await repository.perform('release', input) : undefined;
  if (result?.released.length) {
    showDone(repository.naming(l10n.t('Released {0}', describePaths(result.released))));
  } else {
    void window.showInformationMessage(repository.naming(l10n.t('There is no claim to release.')));
  }
}
