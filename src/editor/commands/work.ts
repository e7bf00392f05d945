import { l10n, window } from 'vscode';
import { UNKNOWN } from '../../core/journal/by-author';
import { isRemoteName, PERSON } from '../../core/state/model/participant';
import { countFiles } from '../../webview/authors';
import { openDiffs, type Sides } from '../diffs';
import { compareWithWorkingFiles, journalUri } from '../journal-files';
import type { Pair } from '../pair';
import { splitByAuthor } from '../targets';
import { authorLabel, showDone, shownName } from '../text';
import { type Chosen, chooseTurn, chooseWork, describeFiles } from '../work/chosen';
import { commitChosen } from '../work/commit';
import { undoChosen } from '../work/undo';

/** The commands on an author's uncommitted lines, and on those of one turn. */
export function workCommands(pair: Pair): void {
  const acts: [verb: string, title: string, run: (chosen: Chosen) => Promise<void>][] = [
    ['show', l10n.t('Show Changes'), showChosen],
    ['commit', l10n.t('Commit Changes'), (chosen) => commitChosen(pair, chosen)],
    ['undo', l10n.t('Undo Changes'), (chosen) => undoChosen(pair, chosen)],
  ];
  for (const [verb, title, run] of acts) {
    const register = (id: string, choose: typeof chooseWork) =>
      pair.repositoryCommand(id, async (target) => {
        for (const ofOneAuthor of splitByAuthor(target)) {
          const chosen = await choose(ofOneAuthor, title);
          if (chosen) await run(chosen);
        }
      });
    register(`pair.${verb}Work`, chooseWork);
    register(`pair.${verb}Turn`, chooseTurn);
  }
  pair.repositoryCommand('pair.assignWork', async (target) => {
    const rows = splitByAuthor(target).find(({ agent }) => agent === UNKNOWN) ?? target;
    const chosen = await chooseWork({ ...rows, agent: UNKNOWN, turn: undefined }, '');
    if (chosen) await assignChosen(chosen);
  });
}

function showChosen(chosen: Chosen): Promise<void> {
  return chosen.choice.turn ? showTurn(chosen, Number(chosen.choice.turn)) : showWork(chosen);
}

function showWork({ repository, choice: { by, paths } }: Chosen): Promise<void> {
  const work = repository.work.authors.find(({ author = UNKNOWN }) => author === by);
  const shown = paths ?? work?.listed.map(({ path }) => path) ?? [];
  const files = shown.map((path) => ({ path, side: { without: by } }));
  const title = l10n.t('Changes by {0}', shownName(by));
  return compareWithWorkingFiles(repository, files, title, paths?.length ?? work?.files);
}

/** Neither side is the working file, which may have later turns' changes too. */
async function showTurn({ repository, choice }: Chosen, turn: number): Promise<void> {
  const { files } = await repository.inWorker('preview', choice);
  const sides = files.listed.map(
    (path): Sides => [
      repository.uriOf(path),
      journalUri(repository, path, { turn, isWith: false }),
      journalUri(repository, path, { turn, isWith: true }),
    ],
  );
  const title = l10n.t('Turn {0} by {1}', turn, shownName(choice.by));
  await openDiffs(sides, { one: (name) => `${name} (${title})`, many: title }, files.count);
}

async function assignChosen({ repository, choice }: Chosen): Promise<void> {
  const names = new Set([
    PERSON,
    ...repository.roster.participants.flatMap(({ name, worktree }) =>
      worktree || isRemoteName(name) ? [] : name,
    ),
    ...repository.work.authors.flatMap(({ author }) => author ?? []),
  ]);
  const preview = await repository.inWorker('preview', choice);
  const to = await window.showQuickPick(
    [...names].map((name) => ({ label: authorLabel(name), name })),
    {
      title: l10n.t('Assign Changes'),
      placeHolder: l10n.t('Who changed {0}?', describeFiles(preview)),
    },
  );
  if (!to) return;
  const { files } = await repository.perform('assign', { to: to.name, paths: choice.paths });
  showDone(l10n.t('Assigned {0} to {1}', countFiles(files.length), shownName(to.name)));
}
