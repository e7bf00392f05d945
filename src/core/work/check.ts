// biome-ignore lint/style/noRestrictedImports: this runs the caller's own command, and not git
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { hasErrno, PairError } from '../errors';
import { gitEnvironment } from '../git/run';
import { checkOutInto } from '../git/scratch-checkout';
import { currentJournal } from '../journal/current';
import type { Journal } from '../journal/journal';
import { baseOf } from '../journal/sheet';
import type { Caller } from '../participants/participant';
import { putFile } from '../repo/put';
import type { Scope } from '../scope';
import { readState } from '../state/update';
import { mention } from '../text/format';
import { actingOn } from './authors';
import { copyDependencies, findDependencies, redirected } from './dependencies';
import { type Portion, type PortionSummary, portionsOf } from './portions';
import { imageOf } from './rewrite';
import { withScratchTree } from './scratch-tree';

export interface CheckRequest {
  command: readonly string[];
  /** The repo path of the folder to run it in. */
  folder: string;
  by?: string;
  /** Which of this process's streams gets the command's standard output. */
  output: 'stdout' | 'stderr';
}

export interface Checked {
  exitCode: number;
  /** Absent when unknown. */
  author?: string;
  head: string;
  files: PortionSummary[];
  /** Where the command ran. */
  scratch: string;
}

/** Runs the command on HEAD plus one author's lines, in a copy. Its output goes to this process's. */
export async function checkWork(
  scope: Scope,
  caller: Caller,
  { command, folder, by, output }: CheckRequest,
): Promise<Checked> {
  const { repo } = scope;
  const { actor, authors } = actingOn(readState(scope), caller, by);
  const [journal, dependencies] = await Promise.all([
    currentJournal(scope),
    findDependencies(repo),
  ]);
  const head = journal.header.head ?? '';
  const portions = portionsOf(journal, authors, ['']);

  return withScratchTree(repo, actor, async (scratch) => {
    await checkOutInto(repo, head, scratch, dependencies);
    await applyPortions(journal, portions, scratch);
    await copyDependencies(repo, dependencies, scratch);
    const cwd = join(scratch, folder);
    mkdirSync(cwd, { recursive: true });
    const exitCode = await run(command, { cwd, output }, (text) =>
      redirected(text, repo.root, scratch),
    );
    const files = portions.map(({ summary }) => summary);
    return { exitCode, author: authors[0], head, files, scratch };
  });
}

async function applyPortions(journal: Journal, portions: Portion[], scratch: string) {
  const isDeleted = ({ after }: Portion) => after.mode.base === undefined;
  for (const { path } of portions.filter(isDeleted)) putFile(scratch, path, undefined);
  for (const portion of portions.filter((each) => !isDeleted(each))) {
    const content = baseOf(portion.after);
    const image = (await imageOf(journal, portion, content, portion.after.isWhole)) ?? {
      // A file over the limit has one owner, and only the working tree has its content.
      mode: content.mode as string,
      bytes: readFileSync(join(journal.repo.root, portion.path)),
    };
    putFile(scratch, portion.path, image);
  }
}

/** Paths into the checkout, in arguments and in variables such as PATH, lead into the copy. */
function run(
  command: readonly string[],
  { cwd, output }: { cwd: string; output: CheckRequest['output'] },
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
