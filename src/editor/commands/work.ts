import { l10n, window } from 'vscode';
import { UNKNOWN } from '../../core/journal/by-author';
import { isRemoteName, PERSON } from '../../core/state/model/participant';
import { type AuthorWork, showLineCounts } from '../../webview/authors';
import { askToConfirm, askUntilTaken } from '../ask';
import { compareWithWorkingFiles } from '../journal-files';
import type { Pair } from '../pair';
import { unsavedBuffers } from '../person/presence';
import type { Repository } from '../repository';
import type { Target } from '../targets';
import { authorLabel, countFiles, describePaths, showDone, shownName } from '../text';

/** One author's work, or some files of it. */
interface Selection {
  repository: Repository;
  by: string;
  /** Absent for all of it. */
  paths?: string[];
  work: AuthorWork;
}

/** The commands on one author's uncommitted lines. */
export function workCommands(pair: Pair): void {
  const register = (id: string, title: string, run: (selection: Selection) => Promise<unknown>) =>
    pair.repositoryCommand(id, async (target) => {
      const selection = await select(target, title);
      if (selection) await run(selection);
    });

  register('pair.showWork', l10n.t('Show Changes'), showWork);
  register('pair.commitWork', l10n.t('Commit Changes'), (each) => commitWork(pair, each));
  register('pair.undoWork', l10n.t('Undo Changes'), undoWork);
  pair.repositoryCommand('pair.assignWork', async (target) => {
    const selection = await select({ ...target, agent: UNKNOWN }, '');
    if (selection) await assignWork(selection);
  });
}

export function describeWork(work: Omit<AuthorWork, 'listed'>): string {
  return `${countFiles(work.files)} ${showLineCounts(work)}`.trim();
}

/** Asks for the author where the target has none. */
async function select(
  { repository, agent, changed }: Target,
  title: string,
): Promise<Selection | undefined> {
  const items = repository.work.authors
    .map((work) => {
      const { author: by = UNKNOWN } = work;
      return { label: authorLabel(by), description: describeWork(work), by, work };
    })
    .filter(({ by }) => (agent ?? by) === by);
  if (items.length === 0) {
    return void window.showInformationMessage(l10n.t('There are no such uncommitted changes.'));
  }
  const options = { title, placeHolder: l10n.t('Whose changes?') };
  const chosen = agent === undefined ? await window.showQuickPick(items, options) : items[0];
  return chosen && { repository, by: chosen.by, work: chosen.work, paths: changed };
}

function showWork({ repository, by, paths, work }: Selection): Promise<void> {
  const shown = paths ?? work.listed.map(({ path }) => path);
  const files = shown.map((path) => ({ path, side: { without: by } }));
  const title = l10n.t('Changes by {0}', shownName(by));
  return compareWithWorkingFiles(repository, files, title, paths?.length ?? work.files);
}

function describeSelection({ paths, work }: Selection): string {
  return paths ? describePaths(paths) : describeWork(work);
}

async function commitWork(pair: Pair, selection: Selection): Promise<void> {
  const { repository, by, paths } = selection;
  const hasUnsaved = by === PERSON && unsavedBuffers(pair, repository).size > 0;
  const notes = [
    l10n.t("{0}. Others' lines stay uncommitted.", describeSelection(selection)),
    hasUnsaved && l10n.t('So do your unsaved edits.'),
    isWorking(selection) && l10n.t('{0} is still working.', shownName(by)),
  ];
  const box = {
    title: l10n.t('Commit Changes by {0}', shownName(by)),
    prompt: notes.filter(Boolean).join(' '),
    placeHolder: l10n.t('Commit message'),
  };

  await askUntilTaken(pair, box, async (message) => {
    const { commit, files } = await window.withProgress(
      { location: { viewId: 'pair.participants' } },
      () => repository.perform('commit', { message, by, paths }),
    );
    showDone(l10n.t('Committed {0} as {1}', countFiles(files.length), commit.slice(0, 7)));
  });
}

function isWorking({ repository, by }: Selection): boolean {
  return by !== PERSON && repository.participant(by)?.presence === 'working';
}

async function undoWork(selection: Selection): Promise<void> {
  const { repository, by, paths = ['.'] } = selection;
  const notes = [
    l10n.t('{0}.', describeSelection(selection)),
    isWorking(selection) && l10n.t('{0} is still working.', shownName(by)),
    l10n.t("Others' lines stay. File History can bring these back."),
  ];
  const question = l10n.t('Undo the changes by {0}?', shownName(by));
  const detail = notes.filter(Boolean).join(' ');
  if (!(await askToConfirm(question, detail, l10n.t('Undo Changes')))) return;

  const { files, unrecorded } = await repository.perform('undo', { by, paths });
  showDone(l10n.t('Undid changes in {0}', countFiles(files.length)));
  if (unrecorded.length === 0) return;
  const warning = l10n.t('Too large to record, and so left alone: {0}', describePaths(unrecorded));
  void window.showWarningMessage(warning);
}

async function assignWork(selection: Selection): Promise<void> {
  const { repository, paths } = selection;
  const names = new Set([
    PERSON,
    ...repository.roster.participants.map(({ name }) => name).filter((name) => !isRemoteName(name)),
    ...repository.work.authors.flatMap(({ author }) => author ?? []),
  ]);
  const chosen = await window.showQuickPick(
    [...names].map((name) => ({ label: authorLabel(name), name })),
    {
      title: l10n.t('Assign Changes'),
      placeHolder: l10n.t('Who changed {0}?', describeSelection(selection)),
    },
  );
  if (!chosen) return;
  const { files } = await repository.perform('assign', { to: chosen.name, paths });
  showDone(l10n.t('Assigned {0} to {1}', countFiles(files.length), shownName(chosen.name)));
}
