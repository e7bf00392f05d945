import { l10n, window } from 'vscode';
import { PairError } from '../../core/base/errors';
import { UNKNOWN } from '../../core/journal/by-author';
import { PERSON } from '../../core/state/model/participant';
import type { Choice, Preview } from '../../live/preview';
import { countFiles, describeWork } from '../../webview/authors';
import { listOf } from '../../webview/phrases';
import { authorsOf } from '../../webview/work/choice';
import { turnTitle } from '../../webview/work/turn-words';
import type { Repository } from '../repository';
import type { Target } from '../targets';
import { ago, authorLabel, describePaths, inert, shownName, shownTime } from '../text';

/** Some uncommitted changes: an author's or a turn's, perhaps only in some files. */
export interface Chosen {
  repository: Repository;
  choice: Choice;
}

/** Asks for the author where the target has none. */
export async function chooseWork(target: Target, title: string): Promise<Chosen | undefined> {
  const { repository, agent, changed, turn } = target;
  if (turn !== undefined) return chooseTurn(target, title);
  const items = repository.work.authors
    .map((work) => {
      const { author: by = UNKNOWN } = work;
      return { label: authorLabel(by), description: describeWork(work), by };
    })
    .filter(({ by }) => (agent ?? by) === by);
  const item = await pick(
    items,
    agent !== undefined,
    repository.naming(title),
    l10n.t('Whose changes?'),
  );
  return item && { repository, choice: { by: item.by, paths: changed } };
}

/** Asks for the turn where the target has none. */
export async function chooseTurn(target: Target, title: string): Promise<Chosen | undefined> {
  const { repository, changed, turn: id } = target;
  if (id === 'several') throw new PairError('refused', l10n.t('Select one turn at a time.'));
  const items = repository.work.turns
    .flatMap(({ turns }) => turns)
    .filter((turn) => turn.isUncommitted && (id ?? turn.id) === turn.id)
    .sort((a, b) => b.id - a.id)
    .map((turn) => ({
      label: inert(turnTitle(turn, shownTime), 80),
      description: [authorLabel(turn.author), ago(turn.time), describeWork(turn)].join(' · '),
      choice: { by: turn.author, turn: String(turn.id), paths: changed },
    }));
  const item = await pick(items, id !== undefined, repository.naming(title), l10n.t('Which turn?'));
  return item && { repository, choice: item.choice };
}

async function pick<Item extends { label: string }>(
  items: Item[],
  isSettled: boolean,
  title: string,
  placeHolder: string,
): Promise<Item | undefined> {
  if (items.length === 0) {
    return void window.showInformationMessage(l10n.t('There are no such uncommitted changes.'));
  }
  if (isSettled) return items[0];
  return window.showQuickPick(items, { title, placeHolder, matchOnDescription: true });
}

/** The one file, or how many there are. */
export function describeFiles({ files }: Preview): string {
  return files.count === 1 ? describePaths(files.listed) : countFiles(files.count);
}

/** What the chosen turn was asked, in quotes. */
export function quotePrompt({ repository, choice }: Chosen): string | undefined {
  const turns = repository.work.turns.flatMap((each) => each.turns);
  const prompt = turns.find(({ id }) => String(id) === choice.turn)?.prompt;
  return prompt && l10n.t('“{0}”', inert(prompt, 120));
}

/** A warning, where an author may be about to write more. */
export function describeWorking({ repository, choice }: Chosen): string | undefined {
  const working = authorsOf(choice).filter(
    (name) => name !== PERSON && repository.participant(name)?.presence === 'working',
  );
  if (working.length === 0) return undefined;
  return l10n.t('{0} is still working.', listOf(working.map((name) => shownName(name))));
}
