import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { shellWord } from '../core/base/safe-text';
import { userDataFolder } from '../core/store/folders';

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
  // On Windows, npm puts a script in the place of a link.
  const installed = join(dirname(path), 'node_modules', 'pair', 'dist', 'pair.js');
  const real = realpathSync.native(
    path.endsWith('.cmd') && existsSync(installed) ? installed : path,
  );
  const ours = [launcherPath(), ownInstallation().script].filter((each) => existsSync(each));
  return ours.some((each) => realpathSync.native(each) === real);
}

/** What runs Pair in a shell with this PATH. PowerShell takes no quotes around a program's name. */
export function pairCommand(searchPath: string | undefined): string {
  const onPath = findOnPath('pair', searchPath);
  if (onPath && isOurProgram(onPath)) return 'pair';
  if (existsSync(launcherPath())) {
    const path = launcherPath().replaceAll(sep, '/');
    return shellWord(path) === path ? path : `~/${relative(homedir(), path).replaceAll(sep, '/')}`;
  }
  return ownCommand(searchPath);
}

/** What runs this copy of Pair without the launcher. */
export function ownCommand(searchPath: string | undefined): string {
  const { runtime, script } = ownInstallation();
  const program = findOnPath('node', searchPath) === runtime ? 'node' : shellWord(runtime);
  return `${program} ${shellWord(script)}`;
}

/** A path in a batch file. The home folder goes by its variable, which any code page can hold. */
export function cmdWord(path: string): string {
  const profile = process.env.USERPROFILE;
  const isInProfile = profile && path.toLowerCase().startsWith(profile.toLowerCase() + sep);
  const rest = isInProfile ? path.slice(profile.length) : path;
  return `"${isInProfile ? '%USERPROFILE%' : ''}${rest.replaceAll('%', '%%')}"`;
}
