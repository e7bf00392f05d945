import { attach } from '../board/attachments';
import type { Attachment } from '../board/event';
import { readDiff } from '../git/diff';
import { LIMITS } from '../limits';
import { readWorkingFile } from '../repo/read';
import type { Scope } from '../scope';
import { sha256 } from '../store/attachments';
import type { Fingerprint } from './step';

const MOST_PATHS = 100;

interface Work {
  patch: Buffer;
  /** The first files of the patch. */
  paths: string[];
  /** Says whose lines the patch holds. */
  fileName: string;
}

async function readWork(scope: Scope, _author: string): Promise<Work> {
  const query = { paths: [], staged: false, maxBytes: LIMITS.attachmentBytes };
  const { files, patch } = await readDiff(scope.repo, query);
  const paths = files.slice(0, MOST_PATHS).map(({ path }) => path);
  return { patch, paths, fileName: 'all-uncommitted-work.diff' };
}

function hashOfFiles(scope: Scope, paths: string[]): string {
  const hashes = paths.map((path) => sha256(readWorkingFile(scope.repo, path) ?? Buffer.of()));
  return sha256(Buffer.from(hashes.join()));
}

export async function fingerprintWork(scope: Scope, author: string): Promise<Fingerprint> {
  return fingerprintOf(scope, await readWork(scope, author));
}

function fingerprintOf(scope: Scope, { patch, paths }: Work): Fingerprint {
  return { patch: sha256(patch), content: hashOfFiles(scope, paths) };
}

/** The author's uncommitted lines as they are now, kept as an attachment. */
export async function freezeWork(
  scope: Scope,
  author: string,
): Promise<{ fingerprint: Fingerprint; paths: string[]; attachment: Attachment }> {
  const work = await readWork(scope, author);
  const file = { name: work.fileName, bytes: work.patch };
  const attachment = await attach(scope.repo, file, { withPreview: false });
  return { fingerprint: fingerprintOf(scope, work), paths: work.paths, attachment };
}

/** Tells whether an author's lines differ from a fingerprint. Committing them is no change. */
export function changeDetector(scope: Scope) {
  const works = new Map<string, Work>();
  return async (author: string, then: Fingerprint, paths: string[]): Promise<boolean> => {
    const work = works.get(author) ?? (await readWork(scope, author));
    works.set(author, work);
    if (sha256(work.patch) === then.patch) return false;
    return work.patch.length > 0 || hashOfFiles(scope, paths) !== then.content;
  };
}
