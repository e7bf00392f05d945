import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { readProcStat } from './processes';

// The processes of this machine: from /proc on Linux, and from ps and lsof on macOS.

export interface RunningProcess {
  pid: number;
  parent: number;
  group: number;
  name: string;
  commandLine: string;
}

const hasProc = process.platform === 'linux';

/** A process may end at any moment, and another user's cannot be looked into. */
function unlessOutOfSight<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readProc(path: string): string {
  return unlessOutOfSight(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
}

function pidsInProc(): number[] {
  return (unlessOutOfSight(() => readdirSync('/proc')) ?? []).map(Number).filter((pid) => pid > 0);
}

/** No lines where the program is missing or forbidden. */
async function linesFrom(program: string, args: string[]): Promise<string[]> {
  if (process.platform === 'win32') return [];
  // biome-ignore lint/style/noRestrictedImports: it starts no git
  const { spawnSync } = await import('node:child_process');
  const { stdout } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
  return (stdout ?? '').split('\n').filter(Boolean);
}

/** Empty where processes cannot be listed. */
export async function listProcesses(): Promise<RunningProcess[]> {
  if (hasProc) {
    return pidsInProc().flatMap((pid) => {
      const stat = readProcStat(pid);
      if (!stat || stat.exited) return [];
      const commandLine = readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim();
      return { pid, parent: stat.parent, group: stat.group, name: stat.name, commandLine };
    });
  }
  return (await linesFrom('/bin/ps', ['-axww', '-o', 'pid=,ppid=,pgid=,args='])).map((line) => {
    const [pid, parent, group, ...args] = line.trim().split(/\s+/);
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group) };
    return { ...ids, name: basename(args[0] ?? ''), commandLine: args.join(' ') };
  });
}

/** The process and those above it, nearest first. */
export function lineOf(processes: RunningProcess[], pid: number): number[] {
  const line: number[] = [];
  const find = (id: number) => processes.find((each) => each.pid === id);
  for (let at = find(pid); at && !line.includes(at.pid); at = find(at.parent)) line.push(at.pid);
  return line;
}

/** The processes that have one of these TCP ports as their own. */
export async function processesOnPorts(ports: number[]): Promise<number[]> {
  if (!hasProc)
    return (await linesFrom('/usr/sbin/lsof', ['-t', `-iTCP:${ports}`, '-sTCP:LISTEN'])).map(
      Number,
    );
  const sockets = new Set(
    `${readProc('net/tcp')}${readProc('net/tcp6')}`.split('\n').flatMap((line) => {
      const fields = line.trim().split(/\s+/);
      const port = Number.parseInt(fields[1]?.split(':')[1] ?? '', 16);
      return ports.includes(port) ? [`socket:[${fields[9]}]`] : [];
    }),
  );
  const hasSocket = (pid: number) =>
    unlessOutOfSight(() => readdirSync(`/proc/${pid}/fd`))?.some((name) =>
      sockets.has(unlessOutOfSight(() => readlinkSync(`/proc/${pid}/fd/${name}`)) ?? ''),
    );
  return sockets.size > 0 ? pidsInProc().filter(hasSocket) : [];
}

/** Linux only. */
export function folderOfProcess(pid: number): string | undefined {
  return unlessOutOfSight(() => readlinkSync(`/proc/${pid}/cwd`));
}

/** Whether it was started with one of these values in some variable. Linux only. */
export function hasInEnvironment(pid: number, values: readonly string[]): boolean {
  const environment = readProc(`${pid}/environ`);
  return values.some((value) => environment.includes(`=${value}\0`));
}
