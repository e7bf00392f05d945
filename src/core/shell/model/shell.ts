import { isAbsolute, sep } from 'node:path';
import type { CommandNode, CompoundList } from 'unbash';
import { SHELL_LIMITS } from './limits';
import { isResolved, type KnownContent, type Place, type Reading, UNRESOLVED } from './reading';

/** A function's text is worked out only if a later command needs it. */
export type Stream = KnownContent | (() => string);

export interface Outcome {
  /** What it prints. Absent when that cannot be told. */
  output?: Stream;
  /** Absent when it could go either way. */
  succeeds?: boolean;
}

export type Findings = Omit<Reading, keyof Place | 'isReadOnly' | 'questions'>;

export function noFindings(): Findings {
  return {
    unknowns: [],
    unknownFolders: [],
    likelyTargets: [],
    runsInBackground: false,
    pairCommands: [],
    steps: [],
    signals: [],
  };
}

export function countFindings({ unknowns, pairCommands, steps, signals }: Findings): number {
  return unknowns.length + pairCommands.length + steps.length + signals.length;
}

export class OverLimit extends Error {}

/** Bounds the work spent on one command, however its loops and expansions multiply. */
export class Budget {
  private work: number = SHELL_LIMITS.work;
  private characters: number = SHELL_LIMITS.expandedLength;

  spend(work: number, characters = 0): void {
    this.work -= work;
    this.characters -= characters;
    if (this.work < 0 || this.characters < 0) throw new OverLimit();
  }
}

/** What a running shell would know at one point of the command. */
export interface Shell {
  cwd: string;
  folderStack: string[];
  variables: Map<string, string>;
  /** `$1` and on. Absent when they are not known. */
  parameters?: string[];
  functions: Map<string, CommandNode | CompoundList>;
  input: Stream;
  mayBeSkipped: boolean;
  hasExited: boolean;
  depth: number;
  findings: Findings;
  budget: Budget;
  questions: Reading['questions'];
  answers: ReadonlyMap<string, string>;
}

/** A copy whose folder and variables can change without changing the original's. */
export function fork(shell: Shell, changes: Partial<Shell> = {}): Shell {
  shell.budget.spend(1 + (shell.variables.size + shell.functions.size) / 50);
  const copies = { variables: new Map(shell.variables), functions: new Map(shell.functions) };
  return { ...shell, ...copies, ...changes };
}

/** Runs what may or may not run. Whatever it changes in the shell is unresolved afterwards. */
export function perhaps(shell: Shell, run: (branch: Shell) => void): void {
  const branch = fork(shell, { mayBeSkipped: true });
  run(branch);
  if (branch.hasExited) return;
  if (branch.cwd !== shell.cwd) shell.cwd = UNRESOLVED;
  if (branch.parameters !== shell.parameters) shell.parameters = undefined;
  for (const [name, value] of branch.variables) {
    if (shell.variables.get(name) !== value) shell.variables.set(name, UNRESOLVED);
  }
}

export function streamText(stream: Stream | undefined): string {
  if (typeof stream === 'function') return stream();
  return typeof stream === 'string' ? stream : UNRESOLVED;
}

export function streamContent(stream: Stream | undefined): KnownContent {
  return typeof stream === 'object' ? stream : streamText(stream);
}

/** Unlike `path.resolve`, leaves `link/..` and a trailing slash for the file system. */
export function absolute(cwd: string, path: string): string {
  if (path === '' || !isResolved(path)) return UNRESOLVED;
  if (process.platform === 'win32' && /^\/[a-z](\/|$)/i.test(path)) {
    // Git Bash writes C:\x as /c/x.
    return `${path[1]}:/${path.slice(3)}`;
  }
  return isAbsolute(path) ? path : `${cwd}${sep}${path}`;
}
