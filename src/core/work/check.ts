// biome-ignore lint/style/noRestrictedImports: this runs the caller's own command, and not git
import { spawn } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
} from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { hasErrno, PairError } from '../base/errors';
import { clip, DAY, mention } from '../base/format';
import { idOf } from '../base/ids';
import type { Repo, Scope } from '../base/repo';
import { shellWord } from '../base/safe-text';
import { findSecret } from '../base/secrets';
import { gitEnvironment } from '../git/run';
import { checkOutInto } from '../git/scratch-checkout';
import type { Journal } from '../journal/journal';
import { currentJournal } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { hasAllowed } from '../state/participants/allowing';
import { requireName } from '../state/participants/identify';
import { readState } from '../state/update';
import { holdLease, leaseHolder, leaseText } from '../store/lease';
import { transact } from '../store/transaction';
import { putFile } from '../store/user-files';
import { digestOfLines, logCheck } from './check-log';
import { copyDependencies, findDependencies, redirected } from './dependencies';
import { describeChanges } from './obstacles';
import { filesOf, partsOf, type SelectedCounts, type SelectedFile } from './parts';
import { imageOf } from './rewrite';
import { latestTurnIn, type SelectionRequest, selectionFor } from './selection';
import { withAllowed } from './widen';

export interface CheckRequest extends Omit<SelectionRequest, 'paths'> {
  command: readonly string[];
  /** The repo path of the folder to run it in. */
  folder: string;
  /** Which of this process's streams gets the command's standard output. */
  output: 'stdout' | 'stderr';
}

export interface Checked {
  exitCode: number;
  /** Absent when unknown. */
  author?: string;
  head: string;
  files: SelectedCounts[];
  /** The command as it may be shown to others. */
  shownCommand: string;
  /** Where the command ran. */
  scratch: string;
}

/** Runs the command on HEAD plus one author's lines, in a copy. Its output goes to this process's. */
export async function checkWork(
  scope: Scope,
  caller: Caller,
  { command, folder, by, turn, output }: CheckRequest,
): Promise<Checked> {
  const { repo } = scope;
  const state = readState(scope);
  const actor = requireName(state, caller);
  const [journal, dependencies] = await Promise.all([
    currentJournal(scope),
    findDependencies(repo),
  ]);
  const head = journal.header.head ?? '';
  const selection = selectionFor(journal, state, caller, { paths: [''], by, turn });
  // Where the text does not come apart, no commit could hold the selection alone either.
  const { parts, allowed } = await withAllowed(journal, partsOf(journal, selection, 'commit'), {
    isAllowed: ({ kind, author, path }) =>
      kind !== 'name' || hasAllowed(state, author, selection.authors.map(String), path),
  });
  if (allowed.length > 0) {
    scope.warn(`The check includes the ${describeChanges(allowed)}, on which these depend.`);
  }
  const selected = filesOf(parts);

  return withScratchTree(repo, actor, async (scratch) => {
    await checkOutInto(repo, head, scratch, dependencies);
    await applySelection(journal, selected, scratch);
    await copyDependencies(repo, dependencies, scratch);
    const cwd = join(scratch, folder);
    mkdirSync(cwd, { recursive: true });
    const exitCode = await run(command, { cwd, output }, (text) =>
      redirected(text, repo.root, scratch),
    );
    const files = selected.map(({ summary }) => summary);
    const shownCommand = await withoutSecrets(command);
    const facts = { lines: digestOfLines(selected), turn: latestTurnIn(journal, selection) };
    logCheck(repo, { time: scope.now(), command: shownCommand, exitCode, ...facts });
    return { exitCode, author: selection.authors[0], head, files, shownCommand, scratch };
  });
}

async function withoutSecrets(command: readonly string[]): Promise<string> {
  const typed = command.map(shellWord).join(' ');
  const secret = await findSecret(typed);
  return secret === undefined ? clip(typed, 300) : `(a command that holds ${secret})`;
}

async function applySelection(journal: Journal, selected: SelectedFile[], scratch: string) {
  const isDeleted = (file: SelectedFile) => file.with.mode === undefined;
  for (const { path } of selected.filter(isDeleted)) putFile(scratch, path, undefined);
  for (const file of selected.filter((each) => !isDeleted(each))) {
    const content = file.with;
    const image = (await imageOf(journal, file.entry, content)) ?? {
      // A file over the limit has one owner, and only the working tree has its content.
      mode: content.mode as string,
      bytes: readFileSync(join(journal.repo.root, file.path)),
    };
    putFile(scratch, file.path, image);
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

const LEASE_FILE = 'lease';
const UNUSED_FOR_MS = 7 * DAY;

/** Lends `use` the participant's own folder outside the checkout, or a further one if that is busy. */
async function withScratchTree<Result>(
  repo: Repo,
  participant: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const parent = privateFolder();
  const lease = leaseText(participant);
  for (let number = 1; ; number++) {
    const place = join(parent, idOf([repo.root, participant, number].join('\0')).slice(0, 12));
    mkdirSync(place, { recursive: true });
    utimesSync(place, new Date(), new Date());
    const isOurs = await transact(join(place, 'lock'), (transaction) => {
      if (leaseHolder(join(place, LEASE_FILE)) !== undefined) return false;
      transaction.write(LEASE_FILE, lease);
      return true;
    });
    if (!isOurs) continue;
    removeUnused(parent);
    return holdLease(join(place, LEASE_FILE), lease, () => use(join(place, basename(repo.root))));
  }
}

/** In the temporary folder, because a sandboxed agent can write there. */
function privateFolder(): string {
  const user = process.getuid?.();
  const folder = join(realpathSync.native(tmpdir()), `pair-check-${user ?? 'user'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || (user !== undefined && stats.uid !== user)) {
    throw new PairError('storage', `Cannot use ${folder}: it is not a folder of your own.`);
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
  return folder;
}

function removeUnused(parent: string): void {
  for (const name of readdirSync(parent)) {
    const place = join(parent, name);
    const usedAt = lstatSync(place, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    const isUnused = Date.now() - usedAt > UNUSED_FOR_MS && !leaseHolder(join(place, LEASE_FILE));
    if (isUnused) rmSync(place, { recursive: true, force: true });
  }
}
