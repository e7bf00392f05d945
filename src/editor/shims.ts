import { shellWord } from '../core/base/safe-text';
import { cmdWord } from '../hosts/launcher';

/** The scripts that run `program` on `runtime`, by file name. Git Bash on Windows uses the first. */
export function shimsFor(runtime: string, program: string): Record<string, string> {
  const sh = `ELECTRON_RUN_AS_NODE=1 exec ${shellWord(runtime)} ${shellWord(program)} "$@"`;
  const cmd = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1'];
  cmd.push(`${cmdWord(runtime)} ${cmdWord(program)} %*`);
  return { pair: `#!/bin/sh\n${sh}\n`, 'pair.cmd': `${cmd.join('\r\n')}\r\n` };
}
