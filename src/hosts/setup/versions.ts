import { exec, execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../core/base/format';
import { findOnPath } from '../launcher';
import type { HostSetup, Obstacle } from './wiring';

const TIMEOUT_MS = 10 * SECOND;

export function versionIn(text: string): string | undefined {
  return /\d+(\.\d+)+/.exec(text)?.[0];
}

export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

/** Asks the host's program. One that is not on the PATH, or does not answer, is not blamed. */
export async function obstacleOfAge({ title, programs, oldest }: HostSetup): Promise<Obstacle[]> {
  const [program] = programs.flatMap((name) => findOnPath(name, process.env.PATH) ?? []);
  if (!oldest || program === undefined) return [];
  const options = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  // Windows runs a .cmd file only through its shell.
  const asked = /\.(cmd|bat)$/.test(program)
    ? promisify(exec)(`"${program}" --version`, options)
    : promisify(execFile)(program, ['--version'], options);
  asked.child.stdin?.end();
  const version = await asked.then(
    ({ stdout }) => versionIn(stdout),
    () => undefined,
  );
  if (version === undefined || !isOlder(version, oldest.version)) return [];
  const message = `Version ${version} is too old: ${oldest.otherwise}.`;
  return [{ message, fix: `Update ${title} to ${oldest.version} or later.` }];
}
