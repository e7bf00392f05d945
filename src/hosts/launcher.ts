import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { userDataFolder } from '../core/store/user-data';

/** One copy of Pair, and the program that runs it. */
export interface Installation {
  runtime: string;
  script: string;
}

const WINDOWS_ENDINGS = ['.exe', '.cmd', '.bat'];

/** The fixed place through which hosts start Pair, wherever it is installed. */
export function launcherPath(): string {
  return join(userDataFolder(), 'bin', process.platform === 'win32' ? 'pair.cmd' : 'pair');
}

/** Every bundle lies beside the bin. */
export function ownInstallation(): Installation {
  return { runtime: process.execPath, script: join(__dirname, 'pair.js') };
}

export function findOnPath(program: string, searchPath: string | undefined): string | undefined {
  const endings = process.platform === 'win32' ? WINDOWS_ENDINGS : [''];
  for (const folder of (searchPath ?? '').split(delimiter).filter((each) => isAbsolute(each))) {
    const found = endings.map((ending) => join(folder, program + ending)).find(existsSync);
    if (found) return found;
  }
  return undefined;
}

/** The original `pair`, and other programs of that name, lack most of our commands. */
export function isOurProgram(path: string): boolean {
  const real = realpathSync.native(path);
  const ours = [launcherPath(), ownInstallation().script].filter((each) => existsSync(each));
  return ours.some((each) => realpathSync.native(each) === real);
}

/** The words that run Pair in a shell with this PATH. */
export function pairCommand(searchPath: string | undefined): string[] {
  const onPath = findOnPath('pair', searchPath);
  if (onPath && isOurProgram(onPath)) return ['pair'];
  if (existsSync(launcherPath())) return [launcherPath()];
  const { runtime, script } = ownInstallation();
  return [runtime, script];
}
