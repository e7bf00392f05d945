import { PairError } from '../errors';
import { LIMITS } from '../limits';
import type { Repo } from '../repo/find';
import { refuseSecrets } from '../secrets/refuse';
import { clipBytes } from '../text/fit';
import { type Attachment, WHOLE_MESSAGE } from './event';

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

  const { attach, readFileToAttach } = await import('./attachments');
  const files = paths.map(readFileToAttach);
  for (const file of files) await refuseSecrets(new TextDecoder().decode(file.bytes));

  const whole = { name: WHOLE_MESSAGE, bytes: Buffer.from(text) };
  const attachments = [
    ...(isLong ? [attach(repo, whole, { withPreview: false })] : []),
    ...files.map((file) => attach(repo, file, { withPreview: true })),
  ];
  return { text: isLong ? clipBytes(text, LONG_PREVIEW_BYTES) : text, attachments };
}
