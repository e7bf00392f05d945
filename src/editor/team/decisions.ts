import { commands, l10n, type MessageItem, type TreeItem, Uri, window, workspace } from 'vscode';
import { clip } from '../../core/base/format';
import { asString } from '../../core/base/json';
import { safeLines } from '../../core/base/safe-text';
import type { OpenDecision } from '../../core/guard/decisions';
import { listOf } from '../../webview/phrases';
import { plainText } from '../../webview/plain-text';
import {
  choiceLabel,
  DECISION_ICONS,
  decisionTitle,
  takesWords,
  takesWordsAlone,
} from '../../webview/team/decision-words';
import { askUntilTaken } from '../ask';
import { isRefusal } from '../commands/guard';
import { fitsDialog, wrapped } from '../long-text';
import { takeForThisWindow } from '../once';
import type { Pair } from '../pair';
import { registerReadOnlyFiles } from '../read-only-files';
import type { Repository } from '../repository';
import { inert, shownName } from '../text';
import { registerTree, type TreeNode } from '../views/tree';
import type { Agenda } from './agenda';
import type { Background } from './background';
import { iconOf } from './icons';
import { entriesOf, showEntries } from './memory/compare';

const SCHEME = 'pair-decision';
/** The choices cover the top of the document. */
const ROOM_FOR_CHOICES = '\n'.repeat(8);

interface Selected {
  repository: Repository;
  decision: OpenDecision;
}

export function decisionFeatures(pair: Pair, agenda: Agenda, background: Background): void {
  const view = registerTree(pair, {
    id: 'pair.needsYou',
    topics: [],
    roots: (repository) =>
      agenda
        .of(repository)
        .decisions.filter(({ needsYou }) => needsYou)
        .map((decision) => decisionNode({ repository, decision })),
  });

  pair.own(
    agenda.onDidChange(({ repository, before }) => {
      const value = agenda.waitingCount;
      const tooltip =
        value === 1 ? l10n.t('1 decision needs you') : l10n.t('{0} decisions need you', value);
      view.badge = { value, tooltip };
      void view.redraw();
      const isNew = ({ id }: OpenDecision) => before?.decisions.every((each) => each.id !== id);
      pair.inBackground(() => toast(repository, agenda.of(repository).decisions.filter(isNew)));
    }),
  );

  pair.command('pair.answerDecision', async (given?: Partial<Selected>) => {
    const selected = given?.decision ? (given as Selected) : await pickDecision(pair, agenda);
    if (selected) await answer(selected);
  });

  async function answer({ repository, decision }: Selected): Promise<void> {
    const { id, type } = decision;
    const send = (choice?: string, text?: string) =>
      // These read all of memory.
      type === 'memory' || type === 'rule'
        ? background.perform(repository, 'decide', { id, choice, text })
        : repository.perform('decide', { id, choice, text });

    const title = titleOf(decision);
    const choices = decision.choices.map((choice) => ({
      title: choiceLabel(type, choice),
      choice,
    }));
    const inWords = { title: l10n.t('Reply…'), choice: undefined };
    const subject = subjectOf({ repository, decision });
    const show = subject && { title: subject.title, choice: undefined };
    // Enter presses the first button, which must grant nothing.
    const buttons = [
      ...(takesWords(decision) ? [inWords] : []),
      ...(show ? [show] : []),
      ...choices,
    ];
    const chosen = await offer({ repository, decision }, buttons);
    if (!chosen) return;
    if (chosen === show) return void (await subject?.show());
    if (chosen.choice) return void (await send(chosen.choice));

    await askUntilTaken(pair, { title, prompt: excerptOf(decision, 300) }, async (text) => {
      if (takesWordsAlone(decision)) return send(undefined, text);
      const items = choices.map((each) => ({ label: each.title, choice: each.choice }));
      const picked = await window.showQuickPick(items, { title, ignoreFocusOut: true });
      return picked !== undefined && send(picked.choice, text);
    });
  }

  /** What the person may want to see before they answer. */
  function subjectOf({ repository, decision }: Selected) {
    const entries = entriesOf(decision);
    if (entries.length > 0) {
      return { title: l10n.t('Show'), show: () => showEntries(background, repository, entries) };
    }
    const task = agenda.of(repository).tasks.find(({ id }) => id === decision.about.task);
    if (!task) return undefined;
    const [title, command] = task.review?.diff
      ? [l10n.t('Open frozen diff'), 'pair.openFrozenDiff']
      : [l10n.t('Show Timeline'), 'pair.showTask'];
    return { title, show: () => commands.executeCommand(command, { repository, task }) };
  }

  registerReadOnlyFiles(pair, SCHEME, async (repository, { id }) => {
    const decision = agenda.of(repository).decisions.find((each) => each.id === id);
    return Buffer.from(
      decision
        ? titleOf(decision) + ROOM_FOR_CHOICES + wrapped(detailOf(decision))
        : l10n.t('It is no longer open.'),
    );
  });

  /** Messages and the guard have toasts of their own. These two stop agents without a word. */
  async function toast(repository: Repository, raised: OpenDecision[]): Promise<void> {
    if (workspace.getConfiguration('pair.notifications').get('messages') === 'off') return;
    const stopping = raised.filter(({ type }) => type === 'escalation' || type === 'loop');
    const keyOf = (each: OpenDecision) =>
      JSON.stringify([repository.repo.root, each.id, each.type]);
    const decision = (await takeForThisWindow(pair, stopping, keyOf)).at(-1);
    if (!decision) return;
    const message = `${titleOf(decision)}: ${excerptOf(decision, 200)}`;
    if (await window.showWarningMessage(message, l10n.t('Answer…'))) {
      await pair.attempt(() => answer({ repository, decision }));
    }
  }
}

/** A long text opens as a document, with the choices above. */
async function offer<Button extends MessageItem>(
  { repository, decision }: Selected,
  buttons: Button[],
): Promise<Button | undefined> {
  const [title, detail] = [titleOf(decision), detailOf(decision)];
  if (fitsDialog(detail)) {
    return window.showInformationMessage(title, { modal: true, detail }, ...buttons);
  }
  const { id, raised } = decision;
  const query = JSON.stringify({ root: repository.repo.root, id, raised });
  await window.showTextDocument(Uri.from({ scheme: SCHEME, path: `/decision ${id}.txt`, query }));
  const items = buttons.map((button) => ({ label: button.title, button }));
  const placeHolder = l10n.t('It is long, and has opened in the editor. Read it to its end.');
  return (await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }))?.button;
}

function titleOf({ type, agent }: OpenDecision): string {
  return decisionTitle(type, shownName(agent));
}

/** All that the answer is about. The call is shown as the guard worded it, since that is allowed. */
function detailOf({ text, about, refs }: OpenDecision): string {
  const call = asString(about.call);
  const paths = refs.filter((path) => !text.includes(path)).map((path) => inert(path, 200));
  const parts = [
    text,
    call && l10n.t('The call: {0}', call),
    paths.length > 0 && l10n.t('About {0}', listOf(paths, paths.length)),
  ];
  return safeLines(parts.filter(Boolean).join('\n\n')).join('\n');
}

/** What was refused is a command, in which each character counts. */
function excerptOf({ type, text }: OpenDecision, length: number): string {
  return inert(isRefusal(type) ? text : plainText(text), length);
}

function decisionNode(selected: Selected): TreeNode {
  const { repository, decision } = selected;
  const { id, type } = decision;
  const item: TreeItem = {
    id: JSON.stringify([repository.repo.root, id]),
    label: titleOf(decision),
    description: excerptOf(decision, 200),
    tooltip: clip(detailOf(decision), 2000),
    iconPath: iconOf({ icon: DECISION_ICONS[type], tone: type === 'blocker' ? 'bad' : 'caution' }),
    command: { command: 'pair.answerDecision', title: l10n.t('Answer'), arguments: [selected] },
  };
  return { repository, item };
}

/** Refusals come last: they wait for nobody. */
async function pickDecision({ repositories }: Pair, agenda: Agenda): Promise<Selected | undefined> {
  const items = repositories.all
    .flatMap((repository) =>
      agenda.of(repository).decisions.map((decision) => ({
        label: `$(${DECISION_ICONS[decision.type]}) ${titleOf(decision)}`,
        description: repositories.all.length > 1 ? inert(repository.name) : undefined,
        detail: excerptOf(decision, 300),
        repository,
        decision,
      })),
    )
    .sort((a, b) => Number(b.decision.needsYou) - Number(a.decision.needsYou));
  if (items.length === 0) return void window.showInformationMessage(l10n.t('Nothing needs you.'));
  if (items.length === 1) return items[0];
  return window.showQuickPick(items, { title: l10n.t('Needs You'), matchOnDetail: true });
}
