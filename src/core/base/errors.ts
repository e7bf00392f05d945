export type ErrorCode =
  | 'usage'
  | 'unnamed'
  | 'refused'
  | 'deadlock'
  | 'timeout'
  | 'cancelled'
  | 'limit'
  | 'bad-path'
  | 'not-found'
  | 'no-repo'
  | 'git'
  | 'storage'
  | 'internal';

/** A failure whose message is written for the user. `details` is its machine-readable side. */
export class PairError extends Error {
  override readonly name = 'PairError';
  readonly code: ErrorCode;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }

  /** Each bundle has its own copy of this class, and errors pass between them. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'PairError';
  }
}

const STORAGE_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file size limit is reached',
  ELOOP: 'it is a symbolic link, which Pair does not follow',
  EISDIR: 'it is a folder where a file should be',
  ENOTDIR: 'a part of it is a file where a folder should be',
  ENAMETOOLONG: 'the name is too long',
  EMFILE: 'too many files are open',
};

export function hasErrno(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** Turns anything thrown into an error that names its cause in one line. */
export function toPairError(error: unknown): PairError {
  if (error instanceof PairError) return error;
  if (!(error instanceof Error)) return new PairError('internal', String(error));
  if (error.name === 'AbortError') return new PairError('cancelled', 'Cancelled.');

  const { code, path } = error as NodeJS.ErrnoException;
  const cause = STORAGE_CAUSES[code ?? ''];
  if (cause) return new PairError('storage', `Cannot use ${path ?? "Pair's files"}: ${cause}.`);
  return new PairError('internal', error.message, { stack: error.stack });
}

/** Whether a write failed as it does in a sandbox. */
export function isWriteDenied(error: unknown): boolean {
  return hasErrno(error, 'EROFS', 'EACCES', 'EPERM');
}
