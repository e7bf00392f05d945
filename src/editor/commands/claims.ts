import { l10n, window } from 'vscode';
import type { HeldPath } from '../../core/state/model/claim';
import { PERSON } from '../../core/state/model/participant';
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
      showDone(l10n.t('Claimed {0}', describePaths(claimed)));
    }
  });

  pair.repositoryCommand('pair.release', async ({ repository, paths: selected }) => {
    const own = allHolds(repository).filter(({ claim }) => claim.agent === PERSON);
    const paths = selected ?? (await pickHolds(own, l10n.t('Release'), true));
    if (paths) await release(repository, paths, false);
  });

  pair.repositoryCommand('pair.forceRelease', async ({ repository, paths: selected }) => {
    const all = allHolds(repository);
    const others = all.filter(({ claim }) => claim.agent !== PERSON);
    const paths = selected ?? (await pickHolds(others, l10n.t('Force Release'), false));
    if (!paths) return;
    const holds = paths.flatMap((path) => (path === '.' ? all : repository.held.overlapping(path)));
    if (holds.length === 0) return release(repository, [], true);
    if (await confirmForce([...new Set(holds)])) await release(repository, paths, true);
  });
}

/** The file in the editor, or else whatever the person picks. */
async function askWhat({ repositories }: Pair): Promise<Target[]> {
  const shown = window.activeTextEditor?.document.uri;
  if (shown && repositories.locate(shown)) return targetsOf(repositories, [shown]);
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

function confirmForce(holds: HeldPath[]): Promise<boolean> {
  const lines = holds
    .slice(0, MOST_LISTED)
    .map((each) => `${inert(each.path)} · ${describeHold(each)}`);
  if (holds.length > MOST_LISTED) lines.push(l10n.t('and {0} more', holds.length - MOST_LISTED));
  const detail = [...lines, '', l10n.t('The holder is told on the board. No file changes.')];
  const question = l10n.t('End the claim on {0}?', describePaths(holds.map(({ path }) => path)));
  return askToConfirm(question, detail.join('\n'), l10n.t('Force Release'));
}

async function release(repository: Repository, paths: string[], force: boolean): Promise<void> {
  // To the operation, no paths means all of them.
  const result =
    paths.length > 0 ? await repository.perform('release', { paths, force }) : undefined;
  if (!result?.released.length) {
    return void window.showInformationMessage(l10n.t('There is no claim to release.'));
  }
  showDone(l10n.t('Released {0}', describePaths(result.released)));
}
