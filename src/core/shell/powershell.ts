import { readCommand } from './read';
import type { Place, Reading } from './reading';

const STATEMENT_START = String.raw`(^|[;|{(\n]|&&)[ \t]{0,80}`;

/** Each turns a PowerShell spelling into the one that bash has for it. */
const SPELLINGS: [RegExp, string][] = [
  [/`\r?\n/g, ' '],
  [/\\/g, '/'],
  [/\$null\b/gi, '/dev/null'],
  [new RegExp(`${STATEMENT_START}& `, 'g'), '$1 '],
  [new RegExp(`${STATEMENT_START}git(\\.exe)?\\b`, 'gi'), '$1 git'],
  [new RegExp(`${STATEMENT_START}(Set-Location|Push-Location|sl)\\b`, 'gi'), '$1 cd'],
  [new RegExp(`${STATEMENT_START}(Remove-Item|del|rmdir|ri)\\b`, 'gi'), '$1 rm'],
  [/ -Recurse\b/gi, ' -r'],
  [/ -(Force|(Literal)?Path)\b/gi, ''],
  [/\brm\b[^;|\n]{0,1000} -WhatIf\b/gi, 'true'],
];

/**
 * Git commands and deletions are written almost alike in both shells, so those are read and ruled
 * on. Nothing else of the reading is trusted: the whole command also counts as of unknown effect.
 */
export function readPowerShell(command: string, place: Place): Reading {
  const asBash = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), command);
  const reading = readCommand(asBash, place);
  return {
    ...reading,
    isReadOnly: false,
    unknowns: ['PowerShell'],
    steps: reading.steps.filter(({ kind }) => kind === 'git' || kind === 'remove'),
  };
}
