import { SHELL_LIMITS } from './limits';
import { runPowerShell } from './powershell/walk';
import { type Place, type Reading, UNRESOLVED } from './reading';
import { Budget, countOf, noFindings, OverLimit, type Shell } from './shell';

/** Reads a PowerShell command without running it. */
export function readPowerShell(command: string, { cwd, home }: Place): Reading {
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
  };
  try {
    if (command.length > SHELL_LIMITS.commandLength) throw new OverLimit();
    runPowerShell(shell, command);
  } catch (error) {
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    findings.unknowns.push('a command too large to read');
    findings.unknownFolders.push(cwd);
  }
  const unknowns = [...new Set(findings.unknowns)];
  const unknownFolders = [...new Set(findings.unknownFolders)];
  return { ...findings, unknowns, unknownFolders, cwd, home, isReadOnly: countOf(findings) === 0 };
}
