import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clip } from '../../base/format';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { findSecret } from '../../base/secrets';
import { checkOutInto } from '../../git/scratch-checkout';
import type { Journal } from '../../journal/journal';
import { currentJournal } from '../../recording/record';
import type { Caller } from '../../state/model/participant';
import { hasAllowed } from '../../state/participants/allowing';
import { requireName } from '../../state/participants/identify';
import { readState } from '../../state/update';
import { type FileImage, putFile } from '../../store/user-files';
import { branchImages } from '../branches/next-commit';
import { digestOfLines, logCheck } from '../check-log';
import { copyDependencies, findDependencies, redirected } from '../dependencies';
import { describeChanges } from '../obstacles';
import { filesOf, partsOf, type SelectedCounts, type SelectedFile } from '../parts';
import { imageOf } from '../rewrite';
import { withScratchTree } from '../scratch-folder';
import { latestTurnIn, type SelectionRequest, selectionFor } from '../selection';
import { withAllowed } from '../widen';
import { runCommand } from './command';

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
  /** Where the author's commits go, if not to HEAD. */
  branch?: string;
  files: SelectedCounts[];
  /** The command as it may be shown to others. */
  shownCommand: string;
  /** Where the command ran. */
  scratch: string;
}

/** Runs the command in a copy of what the author's next commit would hold. Its output goes to this process's. */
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
  const own = partsOf(journal, selection, 'commit');
  const { parts, allowed, onto } = await withAllowed(journal, own, {
    onto: selection.onto,
    isAllowed: ({ kind, author, path }) =>
      kind !== 'name' || hasAllowed(state, author, selection.authors.map(String), path),
  });
  if (allowed.length > 0) {
    scope.warn(`The check includes the ${describeChanges(allowed)}, on which these depend.`);
  }
  const selected = filesOf(parts);
  const { commit, images } = onto
    ? await branchImages(scope, { journal, parts, onto })
    : { commit: head, images: await imagesOf(journal, selected) };

  return withScratchTree(repo, actor, async (scratch) => {
    await checkOutInto(repo, commit, scratch, dependencies);
    for (const [path, image] of images) if (!image) putFile(scratch, path, undefined);
    for (const [path, image] of images) if (image) putFile(scratch, path, image);
    await copyDependencies(repo, dependencies, scratch);
    const cwd = join(scratch, folder);
    mkdirSync(cwd, { recursive: true });
    const exitCode = await runCommand(command, { cwd, output }, (text) =>
      redirected(text, repo.root, scratch),
    );
    const files = selected.map(({ summary }) => summary);
    const shownCommand = await withoutSecrets(command);
    const facts = { lines: digestOfLines(selected), turn: latestTurnIn(journal, selection) };
    logCheck(repo, { time: scope.now(), command: shownCommand, exitCode, ...facts });
    const [author] = selection.authors;
    return { exitCode, author, head, branch: onto?.[0], files, shownCommand, scratch };
  });
}

async function withoutSecrets(command: readonly string[]): Promise<string> {
  const typed = command.map(shellWord).join(' ');
  const secret = await findSecret(typed);
  return secret === undefined ? clip(typed, 300) : `(a command that holds ${secret})`;
}

async function imagesOf(journal: Journal, selected: SelectedFile[]) {
  const images = new Map<string, FileImage | undefined>();
  for (const { path, entry, with: content } of selected) {
    const { mode } = content;
    const kept = await imageOf(journal, entry, content);
    // A file over the limit has one owner, and only the working tree has its content.
    const working = () => readFileSync(join(journal.repo.root, path));
    images.set(path, kept ?? (mode === undefined ? undefined : { mode, bytes: working() }));
  }
  return images;
}
