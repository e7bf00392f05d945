import { commands, l10n, type TextEditor, window } from 'vscode';
import { clip } from '../../../core/base/format';
import { KINDS, MEMORY_LIMITS } from '../../../core/memory/entries/format';
import type { Reference } from '../../../core/memory/read';
import { isMessage } from '../../../core/state/board/event';
import { readPage } from '../../../core/state/board/queries';
import { plainText } from '../../../webview/plain-text';
import { kindWords } from '../../../webview/team/memory-words';
import { askUntilTaken } from '../../ask';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { describePaths, inert, shownName } from '../../text';
import { wholeTextOf } from '../../whole-text';
import { TEAM_LIMITS } from '../limits';
import { type Library, openEntry } from './library';
import { pickPaths } from './pick-paths';

const SUGGESTED_TITLE_LENGTH = 80;
const MOST_SCANNED_BYTES = 2 ** 21;

interface Draft {
  title?: string;
  text: string;
  paths: string[];
}

export function addingCommands(pair: Pair, library: Library): void {
  pair.repositoryCommand('pair.addMemory', ({ repository, paths }) => {
    const editor = window.activeTextEditor;
    const shown =
      editor?.selection.isEmpty === false && pair.repositories.locate(editor.document.uri);
    const isAboutSelection =
      editor && shown && shown.repository === repository && (paths?.includes(shown.path) ?? true);
    if (!isAboutSelection) return add(repository, { text: '', paths: paths ?? [] });
    return add(repository, { text: selectionOf(editor), paths: paths ?? [shown.path] });
  });

  pair.repositoryCommand('pair.rememberMessage', async ({ repository }) => {
    const { events } = readPage(repository.context, {
      limit: TEAM_LIMITS.messagesOffered,
      matches: (event) => isMessage(event) || event.kind === 'review',
      maxScanBytes: MOST_SCANNED_BYTES,
    });
    if (events.length === 0) {
      return void window.showInformationMessage(l10n.t('The board has no recent message.'));
    }
    const items = events.toReversed().map((event) => {
      return {
        label: inert(plainText(event.text), 200),
        description: shownName(event.agent),
        event,
      };
    });
    const options = { title: l10n.t('Add a Board Message to Memory'), matchOnDescription: true };
    const event = (await window.showQuickPick(items, options))?.event;
    if (!event) return;
    const title = clip(event.text.trim().split('\n', 1)[0] ?? '', SUGGESTED_TITLE_LENGTH);
    const text = `${wholeTextOf(repository, event)}\n\n${l10n.t('From a message of {0}.', event.agent)}`;
    await add(repository, { title, text, paths: event.refs.slice(0, MEMORY_LIMITS.pathsPerEntry) });
  });

  function add(repository: Repository, { title: value, text, paths }: Draft): Promise<void> {
    const heading = l10n.t('Add to Memory');
    const question = {
      title: heading,
      placeHolder: l10n.t('The point, in one line'),
      prompt: paths.length > 0 ? l10n.t('About {0}', describePaths(paths)) : undefined,
      value,
    };
    return askUntilTaken(pair, question, async (title) => {
      const items = KINDS.map((value) => {
        const { icon, one, use } = kindWords(value);
        return { label: `$(${icon}) ${one}`, description: use, value };
      });
      const options = { title: heading, placeHolder: l10n.t('Kind'), ignoreFocusOut: true };
      const kind = (await window.showQuickPick(items, options))?.value;
      if (!kind) return false;
      const isTold = kind === 'rule' || (kind === 'lesson' && paths.length === 0);
      const about = isTold ? await pickPaths(pair, repository, paths, kind) : paths;
      if (!about) return false;
      const input = { title, text, kind, paths: about };
      const added = await library.background.perform(repository, 'memory add', input);
      if ('proposal' in added) return true;
      const { file, duplicates } = added;
      library.reload(repository);
      if (duplicates[0]) void offerDuplicate(repository, duplicates[0]);
      return pair.attempt(() => openEntry(repository, file));
    });
  }
}

/** Prose stays as it is, and code is fenced. */
function selectionOf({ document, selection }: TextEditor): string {
  const text = document.getText(selection).replace(/\r\n/g, '\n').trimEnd();
  if (['markdown', 'plaintext'].includes(document.languageId)) return text;
  const runs = text.match(/`{3,}/g) ?? [];
  const fence = '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${document.languageId}\n${text}\n${fence}`;
}

async function offerDuplicate(repository: Repository, { id, title }: Reference): Promise<void> {
  const message = l10n.t('Added. It may repeat “{0}”.', inert(title));
  if (await window.showInformationMessage(message, l10n.t('Open That'))) {
    await commands.executeCommand('pair.openMemory', { repository, id });
  }
}
