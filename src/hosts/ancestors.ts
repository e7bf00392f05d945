import { readFileSync } from 'node:fs';
import { readProcStat } from '../core/processes';

const MOST_ANCESTORS = 32;

export interface Ancestor {
  pid: number;
  /** The program, or the script where the program is only its interpreter. */
  program: string;
}

/** The processes above this one, nearest first. Windows shows only the parent, without its name. */
export async function readAncestors(): Promise<Ancestor[]> {
  if (process.platform === 'win32') return [{ pid: process.ppid, program: '' }];
  const lookUp = process.platform === 'linux' ? lookUpInProc : await lookUpWithPs();
  const ancestors: Ancestor[] = [];
  for (let pid = process.ppid; pid > 0 && ancestors.length < MOST_ANCESTORS; ) {
    const found = lookUp(pid);
    if (!found) break;
    ancestors.push({ pid, program: programOf(found.args) });
    pid = found.parent;
  }
  return ancestors;
}

type LookUp = (pid: number) => { parent: number; args: string[] } | undefined;

const lookUpInProc: LookUp = (pid) => {
  try {
    const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const stat = readProcStat(pid);
    return stat && { parent: stat.parent, args };
  } catch {
    return undefined;
  }
};

async function lookUpWithPs(): Promise<LookUp> {
  const { spawnSync } = await import('node:child_process');
  // A sandbox may forbid ps. The list is then empty.
  const { stdout } = spawnSync('/bin/ps', ['-axo', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const processes = new Map<number, ReturnType<LookUp>>();
  for (const line of (stdout ?? '').split('\n')) {
    const [pid, parent, ...args] = line.trim().split(/\s+/);
    processes.set(Number(pid), { parent: Number(parent), args });
  }
  return (pid) => processes.get(pid);
}

function programOf([program = '', ...args]: string[]): string {
  const isInterpreter = /(^|\/)(node|bun)$/.test(program);
  return (isInterpreter && args.find((arg) => !arg.startsWith('-'))) || program;
}
