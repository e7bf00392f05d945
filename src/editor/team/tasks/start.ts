import { l10n, window } from 'vscode';
import { refuseSecrets } from '../../../core/base/secrets';
import { UNKNOWN } from '../../../core/journal/by-author';
import { PERSON } from '../../../core/state/model/participant';
import type { StepResult } from '../../../operations/task-text';
import { listOf } from '../../../webview/phrases';
import { askUntilTaken } from '../../ask';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { authorLabel, shownName } from '../../text';
import { pickAgent } from './pick-agent';
import type { Terminals } from './terminals';

export function startCommands(pair: Pair, terminals: Terminals): void {
  pair.repositoryCommand('pair.startTask', ({ repository }) => {
    const question = {
      title: l10n.t('Start Task (1/4)'),
      prompt: l10n.t('What should the agents do?'),
    };
    return askUntilTaken(pair, question, (request) => startTask(repository, request));
  });

  async function startTask(repository: Repository, request: string): Promise<boolean> {
    await refuseSecrets(request);
    const driver = await pickAgent(pair, repository, {
      title: l10n.t('Start Task (2/4)'),
      placeHolder: l10n.t('The driver, who does the work'),
      role: 'driver',
    });
    if (!driver) return false;
    const navigator = await pickAgent(pair, repository, {
      title: l10n.t('Start Task (3/4)'),
      placeHolder: l10n.t('The navigator, who reviews the plan and the changes'),
      role: 'navigator',
      besides: driver.name,
      nobody: l10n.t('No Navigator'),
    });
    if (!navigator || !(await giveBranch(repository, driver.name))) return false;

    const input = { text: request, driver: driver.name, navigator: navigator.name };
    const added = await repository.perform('task add', input);
    const seats = [
      { ...driver, role: 'driver', peer: navigator.name },
      { ...navigator, role: 'navigator', peer: driver.name },
    ] as const;
    // The task exists now, so a terminal that fails must not ask for it again.
    await pair.attempt(async () => {
      const [beside] = seats.flatMap(({ name = '' }) => terminals.find(repository, name) ?? []);
      const launches = seats.flatMap(({ name, program, ...seat }) => {
        if (!name || !program) return [];
        const start = { ...seat, name, program, request, taskId: added.task.id };
        return terminals.briefed(repository, start);
      });
      beside?.show();
      terminals.open(repository, await Promise.all(launches), beside);
    });
    warnOfSleepers(
      added,
      seats.flatMap(({ name, program }) => (program ? [] : (name ?? []))),
    );
    return true;
  }

  /** Asks until git takes the name. False when the person gives up. */
  async function giveBranch(repository: Repository, driver: string | undefined): Promise<boolean> {
    let value: string | undefined;
    for (let isDone = false; !isDone; ) {
      value = await window.showInputBox({
        title: l10n.t('Start Task (4/4)'),
        prompt: l10n.t(
          "A branch for the task's commits, or nothing to leave them where they go now",
        ),
        value,
        ignoreFocusOut: true,
      });
      const branch = value?.trim();
      if (!branch) return branch !== undefined;
      await pair.attempt(async () => {
        await repository.perform('switch', { branch, for: driver });
        isDone = true;
      });
    }
    return true;
  }

  pair.repositoryCommand('pair.askForReview', async ({ repository, agent }) => {
    const author = agent ?? (await pickAuthor(repository));
    if (author === undefined) return;
    const title =
      author === PERSON
        ? l10n.t('Review Your Changes')
        : l10n.t('Review the Changes of {0}', shownName(author));
    const question = {
      title,
      prompt: l10n.t('What should the reviewer know, or look for?'),
      value: l10n.t('Review the uncommitted changes of {0}.', author),
    };
    await askUntilTaken(pair, question, async (text) => {
      const placeHolder = l10n.t('The reviewer');
      const reviewer = await pickAgent(pair, repository, { title, placeHolder, besides: author });
      if (!reviewer?.name) return false;
      const { name, program } = reviewer;
      const input = { kind: 'implementation', by: author, to: name, text } as const;
      const asked = await repository.perform('review ask', input);
      if (!program) return warnOfSleepers(asked, [name]);
      const start = { name, program, request: text, taskId: asked.task.id, peer: author };
      return pair.attempt(() => terminals.start(repository, { ...start, role: 'reviewer' }));
    });
  });
}

async function pickAuthor({ work }: Repository): Promise<string | undefined> {
  const items = work.authors.map(({ author = UNKNOWN }) => ({
    label: authorLabel(author),
    author,
  }));
  // Where Pair has recorded nothing, all uncommitted work stands in for the person's lines.
  if (items.length <= 1) return items[0]?.author ?? PERSON;
  return (await window.showQuickPick(items, { placeHolder: l10n.t('Whose changes?') }))?.author;
}

/**
 * Warns when an idle agent cannot be woken, since the person would otherwise wait for it in vain.
 */
function warnOfSleepers({ told }: StepResult, existing: string[]): void {
  const sleepers = told
    .filter(({ name, reach }) => existing.includes(name) && ['idle', 'unguarded'].includes(reach))
    .map(({ name }) => shownName(name));
  if (sleepers.length === 0) return;
  void window.showInformationMessage(
    l10n.t('Pair cannot wake {0}. Prompt it to check its messages.', listOf(sleepers)),
  );
}
