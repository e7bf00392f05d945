import { l10n, type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { Reach } from '../../../core/messages/say';
import { isOpen, taskInTheWay } from '../../../core/state/folds/task';
import { isAnyPerson } from '../../../core/state/model/participant';
import { firstFreeName } from '../../../core/state/participants/identify';
import { readState } from '../../../core/state/update';
import { askUntilTaken } from '../../ask';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert, shownName } from '../../text';
import { addProgram, availablePrograms, executableOf, type Program } from './programs';

/** An agent that is here, one that `program` will start, or, with no name, nobody. */
export interface Choice {
  name?: string;
  program?: Program;
}

interface Wanted {
  title: string;
  placeHolder: string;
  /** Whoever has the other role in an open task is not offered. */
  role?: 'driver' | 'navigator';
  /** Who has the other role. */
  besides?: string;
  /** The label of choosing nobody, where that is allowed. */
  nobody?: string;
  /** The name that a fresh conversation takes over. No agent that is here is offered then. */
  replacing?: string;
}

type Item = QuickPickItem & Choice & { isAdding?: boolean };

/** Undefined when the person backs out. */
export async function pickAgent(
  pair: Pair,
  repository: Repository,
  wanted: Wanted,
): Promise<Choice | undefined> {
  const { title, placeHolder, besides, nobody, replacing } = wanted;
  const items: Item[] = [
    ...group(l10n.t('Here now'), replacing ? [] : await presentAgents(repository, wanted)),
    ...group(l10n.t('New conversation'), availablePrograms().map(programItem)),
    { label: '', kind: QuickPickItemKind.Separator },
    ...(nobody ? [{ label: `$(circle-slash) ${nobody}` }] : []),
    { label: `$(add) ${l10n.t('Add a Program…')}`, isAdding: true },
  ];
  const chosen = await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true });
  if (chosen?.isAdding) {
    const prompt = l10n.t('An absolute path, or a name on the PATH. It is saved in your settings.');
    await askUntilTaken(pair, { title: l10n.t('Add a Program'), prompt }, addProgram);
    return pickAgent(pair, repository, wanted);
  }
  if (!chosen?.program) return chosen && { name: chosen.name };
  const { program } = chosen;
  // A program that is missing must fail before a task is added for it.
  executableOf(program.command);
  return { program, name: replacing ?? (await freshName(repository, program, besides)) };
}

function group(label: string, items: Item[]): Item[] {
  return items.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...items] : [];
}

function programItem(program: Program): Item {
  const { title, command, host } = program;
  const description = host ? undefined : inert(command);
  return { label: `$(terminal) ${inert(title)}`, description, program };
}

/** Those who are free and idle come first. */
async function presentAgents(repository: Repository, { besides, role }: Wanted): Promise<Item[]> {
  const reaches = new Map(await repository.inWorker('reaches'));
  const tasks = await repository.inWorker('listTasks');
  const open = tasks.filter((task) => isOpen(task) && !task.isArchived);
  return repository.roster.participants
    .filter(({ name, presence }) => !isAnyPerson(name) && name !== besides && presence !== 'gone')
    .filter(({ name }) => !role || !taskInTheWay(open, name, role))
    .map(({ name, presence, prompt }) => {
      const task = open.find(({ driver, navigator }) => name === driver || name === navigator);
      const busyWith = task ? l10n.t('In the task “{0}”', task.title) : prompt;
      return {
        label: `$(hubot) ${shownName(name)}`,
        description: describeReach(reaches.get(name) ?? 'unknown'),
        detail: busyWith && inert(busyWith, 200),
        name,
        rank: (task ? 2 : 0) + (presence === 'idle' ? 0 : 1),
      };
    })
    .sort((a, b) => a.rank - b.rank);
}

function describeReach(reach: Reach): string {
  const words: Partial<Record<Reach, string>> = {
    waiting: l10n.t('waiting for work'),
    woken: l10n.t('idle, and will be woken'),
    working: l10n.t('working'),
    paused: l10n.t('idle'),
    idle: l10n.t('idle, and starts when you next prompt it'),
    remote: l10n.t('in another checkout'),
  };
  return words[reach] ?? l10n.t('starts when it next calls Pair');
}

/** A newcomer must inherit nobody's claims, lines or messages. */
async function freshName(
  repository: Repository,
  program: Program,
  besides?: string,
): Promise<string> {
  const { participants, claims } = readState(repository.context);
  const tasks = await repository.inWorker('listTasks');
  const taken = new Set([
    besides,
    ...participants.map(({ name }) => name),
    ...claims.map(({ agent }) => agent),
    ...tasks.flatMap(({ driver, navigator, review }) => [driver, navigator, review?.reviewer]),
  ]);
  return firstFreeName(program.name, (name) => taken.has(name));
}
