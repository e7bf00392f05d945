import { readFileSync, statSync } from 'node:fs';
import { readProcStat } from '../core/base/processes';

const MOST_ANCESTORS = 32;
const MOST_WORDS_IN_PATH = 12;

interface Ancestor {
  pid: number;
  /** The program, or the script where the program is only its interpreter. */
  program: string;
  commandLine: string[];
}

/** Kept, so that ps runs once. */
let lookUp: LookUp | undefined;

/** A process and those above it, nearest first, each looked up only when it is reached. */
export async function* ancestors(first = process.ppid): AsyncGenerator<Ancestor> {
  if (process.platform === 'win32') return;
  lookUp ??= process.platform === 'linux' ? lookUpInProc : await lookUpWithPs();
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
  const { stdout } = spawnSync('/bin/ps', ['-axww', '-o', 'pid=,ppid=,args='], options);
  const rows = new Map<number, [number, string]>();
  for (const [, pid, parent, line = ''] of (stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)) {
    rows.set(Number(pid), [Number(parent), line]);
  }
  return (pid) => {
    const [parent, line] = rows.get(pid) ?? [];
    return parent === undefined ? undefined : { parent, args: splitCommandLine(line ?? '') };
  };
}

/** ps joins the arguments with spaces. Words are one path again where that names a file. */
export function splitCommandLine(line: string): string[] {
  const words = line.split(' ');
  const args: string[] = [];
  while (words.length > 0) {
    const paths = words[0]?.startsWith('/')
      ? words.slice(0, MOST_WORDS_IN_PATH).map((_, last) => words.slice(0, last + 1).join(' '))
      : [];
    args.push(words.splice(0, Math.max(paths.findLastIndex(isFile), 0) + 1).join(' '));
  }
  return args;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function programOf([program = '', ...args]: string[]): string {
  const isInterpreter = /(^|\/)(node|bun)$/.test(program);
  return (isInterpreter && args.find((arg) => !arg.startsWith('-'))) || program;
}
