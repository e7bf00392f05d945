import { sha256 } from '../base/ids';
import { LIMITS } from '../base/limits';
import { looksLikeRepoPath } from '../base/paths';
import type { Scope } from '../base/repo';
import { type Diff, readDiff } from '../git/diff';
import { readWorkingFile } from '../journal/working-file';
import { currentJournal } from '../recording/record';
import { attach } from '../state/board/attachments';
import type { Attachment } from '../state/board/event';
import type { Fingerprint } from '../state/folds/step';
import { namesInSessionOf, participantNamed } from '../state/participants/identify';
import { readState } from '../state/update';
import { patchOf } from '../work/patch';
import { authorsAmong, authorsNamed } from '../work/selection';

const MOST_PATHS = 100;

interface Work extends Diff {
  hash: string;
  /** False when the patch holds everyone's lines. */
  isOwn: boolean;
}

/**
 * The author's uncommitted lines. One without hooks or claims has none on record, so then all
 * uncommitted work is taken.
 */
async function readWork(scope: Scope, author: string): Promise<Work> {
  const state = readState(scope);
  const names = authorsAmong(state, namesInSessionOf(state, author));
  const selection = { authors: names.flatMap(authorsNamed), paths: [''] };
  const own = patchOf(await currentJournal(scope), selection);
  const isGuarded = names.some((name) => participantNamed(state, name)?.lastHook);
  if (own.files.length > 0 || isGuarded) return { ...own, isOwn: true };

  const all = await readDiff(scope.repo, {
    paths: [],
    staged: false,
    maxBytes: LIMITS.attachmentBytes,
  });
  return { ...all, hash: sha256(all.patch), isOwn: false };
}

function pathsOf({ files }: Work): string[] {
  return files.slice(0, MOST_PATHS).map(({ path }) => path);
}

function hashOfFiles(scope: Scope, paths: string[]): string {
  const hashes = paths.filter(looksLikeRepoPath).map((path) => {
    const { bytes, stat } = readWorkingFile(scope.repo, path);
    return sha256(bytes ?? Buffer.from(stat));
  });
  return sha256(Buffer.from(hashes.join()));
}

function fingerprintOf(scope: Scope, work: Work): Fingerprint {
  return { patch: work.hash, content: hashOfFiles(scope, pathsOf(work)) };
}

export async function fingerprintWork(scope: Scope, author: string): Promise<Fingerprint> {
  return fingerprintOf(scope, await readWork(scope, author));
}

/** The author's uncommitted lines as they are now, kept as an attachment. */
export async function freezeWork(
  scope: Scope,
  author: string,
): Promise<{ fingerprint: Fingerprint; paths: string[]; attachment: Attachment }> {
  const work = await readWork(scope, author);
  const name = work.isOwn ? `lines-of-${author}.diff` : 'all-uncommitted-work.diff';
  const file = { name, bytes: work.patch };
  const attachment = attach(scope.repo, file, { withPreview: false });
  return { fingerprint: fingerprintOf(scope, work), paths: pathsOf(work), attachment };
}

/** Tells whether an author's lines differ from a fingerprint. Committing them is no change. */
export function changeDetector(scope: Scope) {
  const works = new Map<string, Work>();
  return async (author: string, then: Fingerprint, paths: string[]): Promise<boolean> => {
    const work = works.get(author) ?? (await readWork(scope, author));
    works.set(author, work);
    if (work.hash === then.patch) return false;
    const hasLinesLeft = work.isOwn && work.files.length > 0;
    return hasLinesLeft || hashOfFiles(scope, paths) !== then.content;
  };
}
