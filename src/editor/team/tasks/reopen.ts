import { l10n, type Terminal, TerminalExitReason, window } from 'vscode';
import { SECOND } from '../../../core/base/format';
import { UNKNOWN } from '../../../core/journal/by-author';
import { pendingReview, type TaskSummary } from '../../../core/state/folds/task';
import { isAnyPerson, type Participant } from '../../../core/state/model/participant';
import { participantNamed } from '../../../core/state/participants/identify';
import { isPresent } from '../../../core/state/participants/presence';
import { observeState } from '../../../core/state/update';
import { listOf } from '../../../webview/phrases';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { shownName } from '../../text';
import { pickAgent } from './pick-agent';
import { availablePrograms, type Program } from './programs';
import { taskCommand } from './select';
import type { Launch, Start, Terminals } from './terminals';

/** A host that fails this soon after it was told to resume has not found the conversation. */
const RESUME_MS = 30 * SECOND;

type Member = Omit<Start, 'program'>;

/** Shows a task's terminals. An agent that is missing is resumed, or else replaced. */
export function reopenCommand(pair: Pair, terminals: Terminals): void {
  const isCurrent = (task: TaskSummary) => !task.isArchived;
  taskCommand(pair, 'pair.reopenTask', isCurrent, async ({ repository, task }) => {
    const members = membersOf(await repository.inWorker('readTask', task.id));
    const state = await observeState(repository.context);
    const running = members.flatMap(({ name }) => terminals.find(repository, name) ?? []);
    const elsewhere: string[] = [];
    const launches: (Launch & { isResumed?: boolean })[] = [];

    for (const member of members.filter(({ name }) => !terminals.find(repository, name))) {
      const participant = participantNamed(state, member.name);
      const { process, lifelines = [] } = participant?.session ?? {};
      // An agent without a known process still counts as present after its terminal has closed.
      const isCredible =
        process || lifelines.length > 0 || !terminals.seatOf(repository, member.name);
      if (participant && isPresent(participant, state.now) && isCredible) {
        elsewhere.push(shownName(member.name));
        continue;
      }
      const launch =
        resumed(repository, member, participant) ?? (await replaced(repository, member));
      if (launch) launches.push(launch);
    }

    for (const terminal of running.toReversed()) terminal.show();
    terminals.open(repository, launches, running[0]).forEach((terminal, index) => {
      const launch = launches[index];
      if (launch?.isResumed) replaceIfItFails(repository, launch, terminal);
    });
    if (members.length === 0) {
      void window.showInformationMessage(l10n.t('This task has no agent in this checkout.'));
    } else if (elsewhere.length > 0) {
      void window.showInformationMessage(
        l10n.t('Still running, in a terminal that Pair did not open: {0}.', listOf(elsewhere)),
      );
    }
  });

  function resumed(repository: Repository, member: Member, participant?: Participant) {
    const id = participant?.session?.ids.at(-1);
    // A program from the settings may be a host with arguments that resuming would drop.
    const program =
      lastProgram(repository, member) ??
      availablePrograms().find(({ host }) => host && host === participant?.session?.host);
    if (id === undefined || !program?.resumeArgs) return undefined;
    return { ...member, program, args: program.resumeArgs(id), isResumed: true };
  }

  function replaceIfItFails(repository: Repository, start: Start, terminal: Terminal): void {
    const listener = window.onDidCloseTerminal(async (closed) => {
      const { code, reason } = closed.exitStatus ?? {};
      if (closed !== terminal || reason !== TerminalExitReason.Process || !code) return;
      const message = l10n.t('The conversation of {0} did not resume.', shownName(start.name));
      if (await window.showWarningMessage(message, l10n.t('Start a New One'))) {
        await pair.attempt(() => terminals.start(repository, start));
      }
    });
    setTimeout(() => listener.dispose(), RESUME_MS);
  }

  async function replaced(repository: Repository, member: Member) {
    const wanted = {
      title: l10n.t('Reopen Task'),
      placeHolder: l10n.t('Who takes the place of {0}?', shownName(member.name)),
      replacing: member.name,
    };
    const program =
      lastProgram(repository, member) ?? (await pickAgent(pair, repository, wanted))?.program;
    return program && terminals.briefed(repository, { ...member, program });
  }

  function lastProgram(repository: Repository, { name }: Member): Program | undefined {
    const key = terminals.seatOf(repository, name)?.program;
    return availablePrograms().find((program) => program.key === key);
  }
}

/** The agents of this checkout that the task needs. */
function membersOf(task: TaskSummary): Member[] {
  const { id: taskId, driver, navigator } = task;
  const reviewer = pendingReview(task)?.reviewer;
  const members = [
    { role: 'driver', name: driver, peer: navigator },
    { role: 'navigator', name: navigator, peer: driver },
    { role: 'reviewer', name: reviewer === navigator ? undefined : reviewer, peer: driver },
  ] as const;
  return members.flatMap(({ name, ...member }) => {
    // The name comes from the board, and goes into an environment in which the editor expands ${…}.
    const isAgent = name && name !== UNKNOWN && !isAnyPerson(name) && !/[@$]/.test(name);
    return isAgent ? [{ ...member, name, taskId }] : [];
  });
}
