import { SHELL_LIMITS } from '../model/limits';
import { isResolved, type Place, type Reading, UNRESOLVED } from '../model/reading';
import { Budget, countFindings, noFindings, OverLimit, type Shell } from '../model/shell';
import { runText } from './walk';

/** Reads a bash command without running it or git. It looks at folders only to resolve paths. */
export function readCommand(command: string, place: Place): Reading {
  return readWith(runText, command, place);
}

export function readWith(
  run: (shell: Shell, text: string) => void,
  command: string,
  { cwd, home, answers = new Map() }: Place,
): Reading {
  const findings = noFindings();
  const shell: Shell = {
    cwd,
    folderStack: [],
    variables: new Map([['HOME', home]]),
    functions: new Map(),
    input: UNRESOLVED,
    mayBeSkipped: false,
    hasExited: false,
    depth: 0,
    findings,
    budget: new Budget(),
    questions: new Map(),
    answers,
  };
  try {
    if (command.length > SHELL_LIMITS.commandLength) throw new OverLimit();
    run(shell, command);
  } catch (error) {
    // A RangeError is the stack or a string running out. The steps found so far still hold.
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    findings.unknowns.push('a command too large to read');
    findings.unknownFolders.push(cwd);
  }
  const unknowns = [...new Set(findings.unknowns)];
  const unknownFolders = [...new Set(findings.unknownFolders)];
  return {
    ...findings,
    unknowns,
    unknownFolders,
    cwd,
    home,
    endsIn: isResolved(shell.cwd) ? shell.cwd : undefined,
    questions: shell.questions,
    isReadOnly: countFindings(findings) === 0,
  };
}
