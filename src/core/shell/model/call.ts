import { LIMITS } from '../../base/limits';
import { type Action, isResolved, placeOf, type ShellStep } from './reading';
import { absolute, countFindings, fork, noFindings, type Outcome, type Shell } from './shell';

/** How a program starts another, or a script. */
export interface Runner {
  run(shell: Shell, argv: string[]): Outcome;
  runText(shell: Shell, script: string): Outcome;
}

/** One program with its arguments expanded. */
export interface Call {
  program: string;
  args: string[];
  shell: Shell;
  runner: Runner;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most programs have no outcome to tell.
export type Program = (call: Call) => Outcome | void;

type Origin = Pick<Call, 'program' | 'shell'>;

const DEVICE = /^\/(dev|proc)\/(?!shm\/)/;

export function pathOf({ shell }: Origin, typed: string): string {
  return absolute(shell.cwd, typed);
}

export function noteUnknown({ program, shell }: Origin): void {
  shell.findings.unknowns.push(isResolved(program) ? program : 'a program named at run time');
  if (isResolved(shell.cwd)) shell.findings.unknownFolders.push(shell.cwd);
}

/** Notes the step, or an unknown effect when a path of it is unresolved. */
export function noteStep(origin: Origin, action: Action): void {
  const { program, shell } = origin;
  if ('path' in action && DEVICE.test(action.path)) return;
  const place = placeOf(action);
  if (place.length > LIMITS.pathLength || !isResolved(place)) {
    noteUnknown(origin);
    return;
  }
  const step: ShellStep = { ...action, program, mayBeSkipped: shell.mayBeSkipped };
  shell.budget.spend(1);
  shell.findings.steps.push(step);
}

/** Whether `run` would write nothing. Nothing that it finds is noted. */
export function onlyReads(shell: Shell, run: (trial: Shell) => void): boolean {
  const { unknowns, steps, pairCommands, signals } = shell.findings;
  shell.budget.spend(countFindings(shell.findings) / 100);
  const findings = {
    unknowns: [...unknowns],
    steps: [...steps],
    pairCommands: [...pairCommands],
    signals: [...signals],
  };
  const trial = fork(shell, { findings: { ...noFindings(), ...findings } });
  run(trial);
  return countFindings(trial.findings) === countFindings(shell.findings);
}
