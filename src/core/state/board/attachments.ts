import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { PairError } from '../../base/errors';
import { clip, clipBytes } from '../../base/format';
import { sha256 } from '../../base/ids';
import { LIMITS } from '../../base/limits';
import { isInternal, realPath, relativeToRepo } from '../../base/paths';
import { type Repo, repoAround } from '../../base/repo';
import { word } from '../../base/safe-text';
import { refuseSecrets } from '../../base/secrets';
import { readAttachmentFile, writeAttachmentFile } from '../../store/attachments';
import { type Attachment, attachmentPath, WHOLE_MESSAGE } from './event';

const LONG_PREVIEW_BYTES = 600;

export interface Body {
  text: string;
  attachments?: Attachment[];
}

/**
 * Someone's words and files, ready for the board. Nothing is stored if any of them holds a secret.
 * A long text becomes an attachment, and its start stays as the preview.
 */
export async function prepareBody(repo: Repo, text: string, paths: string[] = []): Promise<Body> {
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.messageBytes) {
    throw new PairError(
      'limit',
      `The message has ${bytes} bytes and the limit is ${LIMITS.messageBytes}. Attach a file instead.`,
    );
  }
  await refuseSecrets(text);
  const isLong = bytes > LIMITS.inlineMessageBytes;
  if (!isLong && paths.length === 0) return { text };

  const files = paths.map(readFileToAttach);
  for (const file of files) await refuseSecrets(new TextDecoder().decode(file.bytes));

  const ignored = await Promise.all(paths.map(isIgnoredByGit));
  const whole = { name: WHOLE_MESSAGE, bytes: Buffer.from(text) };
  const attachments = [
    ...(isLong ? [attach(repo, whole, { withPreview: false })] : []),
    ...files.map((file, at) => ({
      ...attach(repo, file, { withPreview: true }),
      isIgnored: ignored[at] || undefined,
    })),
  ];
  return { text: isLong ? clipBytes(text, LONG_PREVIEW_BYTES) : text, attachments };
}

/** By the repository that the file itself lies in, also behind a link. */
async function isIgnoredByGit(typed: string): Promise<boolean> {
  const location = realPath(resolve(typed));
  const repo = repoAround(dirname(location));
  const path = repo && relativeToRepo(repo, location);
  if (!repo || !path) return false;
  const { findIgnored } = await import('../../git/ignored');
  return isInternal(path) || (await findIgnored(repo, [path])).size > 0;
}

const PREVIEW_LENGTH = 200;
const PREVIEW_LINES = 4;

export interface FileToAttach {
  name: string;
  bytes: Buffer;
  /** Not everyone may read it, so the board shows none of it. */
  isPrivate?: boolean;
}

function readFileToAttach(path: string): FileToAttach {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new PairError('not-found', `${word(path)} is not a file.`);
  checkSize(path, stats.size);
  // No file may pass for the message itself.
  const name = basename(path) === WHOLE_MESSAGE ? `attached-${WHOLE_MESSAGE}` : basename(path);
  return { name, bytes: readFileSync(path), isPrivate: !(stats.mode & 0o004) };
}

export function attach(
  repo: Repo,
  { name, bytes, isPrivate }: FileToAttach,
  { withPreview }: { withPreview: boolean },
): Attachment {
  checkSize(name, bytes.length);
  const attachment: Attachment = {
    name: name.replace(/[^\w.-]+/g, '_').slice(-80) || 'file',
    sha256: sha256(bytes),
    bytes: bytes.length,
    preview: withPreview && !isPrivate ? previewOf(bytes) : undefined,
  };
  writeAttachmentFile(repo, attachmentPath(attachment), bytes);
  return attachment;
}

/** The content, after checking it against its checksum. */
export function readAttachment(repo: Repo, attachment: Attachment): Buffer {
  const path = attachmentPath(attachment);
  const bytes = readAttachmentFile(repo, path);
  if (!bytes) throw new PairError('not-found', `${path} was deleted, or has not arrived.`);
  if (sha256(bytes) === attachment.sha256) return bytes;
  throw new PairError('storage', `${path} was changed after it was attached.`);
}

/** The board holds only the start of a long message. Undefined when the rest is gone or changed. */
export function readWholeText(repo: Repo, { text, attachments }: Body): string | undefined {
  const whole = attachments?.find(({ name }) => name === WHOLE_MESSAGE);
  if (!whole) return text;
  try {
    return new TextDecoder().decode(readAttachment(repo, whole));
  } catch {
    return undefined;
  }
}

function checkSize(name: string, size: number): void {
  if (size <= LIMITS.attachmentBytes) return;
  throw new PairError(
    'limit',
    `${word(name)} is over the limit of ${LIMITS.attachmentBytes} bytes.`,
  );
}

function previewOf(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, 4 * PREVIEW_LENGTH + 4);
  if (start.includes(0)) return undefined;
  const lines = new TextDecoder().decode(start).split(/\r?\n/, PREVIEW_LINES);
  return clip(lines.join('\n').trimEnd(), PREVIEW_LENGTH);
}
