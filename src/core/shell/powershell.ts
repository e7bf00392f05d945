import { runPowerShell } from './powershell/walk';
import { readWith } from './read';
import type { Place, Reading } from './reading';

/** Reads a PowerShell command without running it. */
export function readPowerShell(command: string, place: Place): Reading {
  return readWith(runPowerShell, command, place);
}
