import { hasErrno, PairError } from '../errors';
import { clip } from '../text/format';
import { oneLine } from '../text/safe';

const NEEDED_VERSION = 'Pair needs git 2.36 or later.';
/** Git's exit code for an option that it does not know. */
const WRONG_USAGE = 129;

/** Why git could not be started. */
export function startFailure(error: Error): Error {
  if (!hasErrno(error, 'ENOENT')) return error;
  return new PairError('git', `git was not found on the PATH. ${NEEDED_VERSION}`);
}

export function exitFailure(stderr: string, exitCode: number): PairError {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '');
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0];
  const message = cause?.replace(/^(fatal|error): /, '') ?? `it exited with code ${exitCode}`;
  const hint = exitCode === WRONG_USAGE ? `. ${NEEDED_VERSION}` : '';
  return new PairError('git', `git failed: ${oneLine(clip(message, 500))}${hint}`);
}
