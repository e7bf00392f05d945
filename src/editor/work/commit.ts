import { l10n, window } from 'vscode';
import { PERSON } from '../../core/state/model/participant';
import type { Choice, SomePaths } from '../../live/preview';
import { countFiles } from '../../webview/authors';
import {
  authorsOf,
  choiceTitle,
  confirmedChoice,
  describeTimed,
  timedOptions,
  timedTitle,
  WHOLE_TREE,
} from '../../webview/work/choice';
import { askUntilTaken } from '../ask';
import type { Pair } from '../pair';
import { unsavedBuffers } from '../person/presence';
import { inert, showDone, shownName } from '../text';
import { type Chosen, describeFiles, describeWorking, quotePrompt } from './chosen';
import { withWaysOn } from './ways-on';

/** `draft` is the message of an attempt that stopped. */
export async function commitChosen(pair: Pair, chosen: Chosen, draft?: string): Promise<void> {
  const { repository, choice } = chosen;
  const preview = await repository.inWorker('preview', choice);
  const ticked = await askAboutTimed(preview.timed);
  if (!ticked) return;
  const input = confirmedChoice(choice, preview.timed, ticked);
  const nothing = l10n.t('Nothing was committed.');
  if (!input) return void window.showInformationMessage(nothing);

  const hasUnsaved =
    authorsOf(choice).includes(PERSON) && unsavedBuffers(pair, repository).size > 0;
  const left = ticked.includes(WHOLE_TREE) ? 0 : preview.timed.count - ticked.length;
  const onto = repository.work.branches.find(({ members }) =>
    members.includes(authorsOf(choice)[0] ?? ''),
  );
  const notes = [
    quotePrompt(chosen),
    onto && l10n.t('It goes to the branch {0}.', inert(onto.name)),
    l10n.t("{0}. Others' lines stay uncommitted.", describeFiles(preview)),
    hasUnsaved && l10n.t('So do your unsaved edits.'),
    left > 0 &&
      l10n.t('Changes that are credited by timing are left out in {0}.', countFiles(left)),
    describeWorking(chosen),
  ];
  const box = {
    title: repository.naming(choiceTitle('commit', choice, shownName)),
    prompt: notes.filter(Boolean).join(' '),
    placeHolder: l10n.t('Commit message'),
    value: draft,
  };

  let next: { wider?: Choice; message: string } | undefined;
  await askUntilTaken(pair, box, async (message) => {
    const wider = await withWaysOn('commit', choice, async (anyway) => {
      const { commit, files, branch } = await window.withProgress(
        { location: { viewId: 'pair.participants' } },
        () => repository.perform('commit', { ...input, message, anyway }),
      );
      const [what, id] = [countFiles(files.length), commit.slice(0, 7)];
      showDone(
        branch
          ? l10n.t('Committed {0} to {1} as {2}', what, inert(branch.name), id)
          : l10n.t('Committed {0} as {1}', what, id),
      );
    });
    next = { wider, message };
  });
  if (next?.wider) await commitChosen(pair, { repository, choice: next.wider }, next.message);
}

/** Gives the ticked paths. None is ticked at first. */
async function askAboutTimed(timed: SomePaths): Promise<string[] | undefined> {
  if (timed.count === 0) return [];
  const items = timedOptions(timed).map(({ path, label }) => ({ path, label: inert(label) }));
  const ticked = await window.showQuickPick(items, {
    title: timedTitle(),
    placeHolder: describeTimed(),
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return ticked?.map(({ path }) => path);
}
