import { l10n, window } from 'vscode';
import { countFiles } from '../../webview/authors';
import { choiceTitle, describeInferred, WHOLE_TREE } from '../../webview/work/choice';
import type { Pair } from '../pair';
import { saveFirst } from '../person/save-first';
import { describePaths, inert, showDone, shownName } from '../text';
import { type Chosen, describeFiles, describeWorking, quotePrompt } from './chosen';
import { withWaysOn } from './ways-on';

export async function undoChosen(pair: Pair, chosen: Chosen): Promise<void> {
  const { repository, choice } = chosen;
  const { files: touched } = await repository.inWorker('preview', choice);
  if (!(await saveFirst(pair, repository, touched.listed))) return;
  const preview = await repository.inWorker('preview', choice);
  const hasInferred = preview.inferred.count > 0;
  const notes = [
    quotePrompt(chosen),
    l10n.t('{0}.', describeFiles(preview)),
    hasInferred && inert(describeInferred(preview.inferred)),
    describeWorking(chosen),
    l10n.t("Others' lines stay. File History can bring these back."),
  ];
  const [all, observed] = [l10n.t('Undo Changes'), l10n.t('Undo All but Inferred')];
  // An undo that names its paths takes the inferred changes there too.
  const ways = hasInferred && !preview.inferred.isAll && !choice.paths ? [all, observed] : [all];
  const way = await window.showWarningMessage(
    repository.naming(choiceTitle('undo', choice, shownName)),
    { modal: true, detail: notes.filter(Boolean).join(' ') },
    ...ways,
  );
  if (way === undefined) return;

  const paths = way === all ? (choice.paths ?? [WHOLE_TREE]) : undefined;
  const wider = await withWaysOn('undo', choice, async (anyway) => {
    const { files, unrecorded } = await repository.perform('undo', { ...choice, paths, anyway });
    showDone(l10n.t('Undid changes in {0}', countFiles(files.length)));
    if (unrecorded.length === 0) return;
    const warning = l10n.t(
      'Too large to record, and so left alone: {0}',
      describePaths(unrecorded),
    );
    void window.showWarningMessage(warning);
  });
  if (wider) await undoChosen(pair, { repository, choice: wider });
}
