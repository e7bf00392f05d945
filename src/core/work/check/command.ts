// biome-ignore lint/style/noRestrictedImports: this runs the caller's own command, and not git
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { hasErrno, PairError } from '../../base/errors';
import { mention } from '../../base/format';
import { gitEnvironment } from '../../git/run';

/** Paths into the checkout, in arguments and in variables such as PATH, lead into the copy. */
export function runCommand(
  command: readonly string[],
  { cwd, output }: { cwd: string; output: 'stdout' | 'stderr' },
  redirect: (text: string) => string,
) {
  const [program = '', ...args] = command.map(redirect);
  const variables = Object.entries(gitEnvironment()).map(([name, value = '']) => [
    name,
    redirect(value),
  ]);
  const env = { ...Object.fromEntries(variables), PWD: cwd };
  // One argument may be a whole command line. On Windows, npm and its kind are scripts of the shell.
  const isWindows = process.platform === 'win32';
  const shell = args.length === 0 || isWindows;
  const quote = (arg: string) => (isWindows ? `"${arg.replaceAll('"', '""')}"` : arg);
  // A script that is found by a quoted name cannot tell its own folder, so only a path gets quotes.
  const file = args.length > 0 && /[\\/]/.test(program) ? quote(program) : program;

  return new Promise<number>((resolve, reject) => {
    const child = spawn(file, args.map(quote), {
      cwd,
      env,
      shell,
      stdio: [0, output === 'stdout' ? 1 : 2, 2],
    });
    const stop = () => child.kill();
    process.once('SIGTERM', stop);
    child.on('error', (error) => {
      const missing = new PairError('not-found', `There is no command ${mention(program)}.`);
      reject(hasErrno(error, 'ENOENT') ? missing : error);
    });
    child.on('close', (code, signal) => {
      process.off('SIGTERM', stop);
      resolve(code ?? 128 + (signal ? constants.signals[signal] : 0));
    });
  });
}
