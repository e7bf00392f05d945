import { readFileSync } from 'node:fs';
import { readProcStat } from '../core/base/processes';

const MOST_ANCESTORS = 32;

interface Ancestor {
  pid: number;
  /** The program, or the script where the program is only its interpreter. */
  program: string;
  commandLine: string[];
}

/** A process and those above it, nearest first, each looked up only when it is reached. */
export async function* ancestors(first = process.ppid): AsyncGenerator<Ancestor> {
  if (process.platform === 'win32') return;
  const lookUp = process.platform === 'linux' ? lookUpInProc : await lookUpWithPs();
  for (let pid = first, depth = 0; pid > 0 && depth < MOST_ANCESTORS; depth++) {
    const found = lookUp(pid);
    if (!found) return;
    yield { pid, program: programOf(found.args), commandLine: found.args };
    pid = found.parent;
  }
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
  const options = { encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { stdout } = spawnSync('/bin/ps', ['-axo', 'pid=,ppid=,args='], options);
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
