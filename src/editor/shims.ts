import { shellWord } from '../core/text/safe';

/** The scripts that run `program` on `runtime`, by file name. Git Bash on Windows uses the first. */
export function shimsFor(runtime: string, program: string): Record<string, string> {
  const sh = `ELECTRON_RUN_AS_NODE=1 exec ${shellWord(runtime)} ${shellWord(program)} "$@"`;
  const cmd = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1'];
  cmd.push(`${cmdWord(runtime)} ${cmdWord(program)} %*`);
  return { pair: `#!/bin/sh\n${sh}\n`, 'pair.cmd': `${cmd.join('\r\n')}\r\n` };
}

/** cmd reads a script in the console's code page, so a user's non-ASCII name must stay out of it. */
function cmdWord(path: string): string {
  const profile = process.env.USERPROFILE;
  const isInProfile = profile && path.toLowerCase().startsWith(`${profile.toLowerCase()}\\`);
  const rest = isInProfile ? path.slice(profile.length) : path;
  return `"${isInProfile ? '%USERPROFILE%' : ''}${rest.replaceAll('%', '%%')}"`;
}
