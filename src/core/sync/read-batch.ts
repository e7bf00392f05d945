import { attach } from '../board/attachments';
import type { Attachment } from '../board/event';
import type { ObjectReader } from '../git/objects';
import { parseObject } from '../json';
import { LIMITS } from '../limits';
import type { Repo } from '../repo/find';
import { sha256 } from '../sha256';
import { BATCH, BATCH_FILE, BATCH_FORMAT, type Batch, filePath } from './batch';
import type { Incoming } from './incoming';
import { SYNC_LIMITS } from './limits';

/** Reads one fetched commit, within the limits. No file of it is ever checked out. */
export class BatchReader {
  /** How much has been read. */
  bytes = 0;
  private readonly objects: ObjectReader;
  private readonly commit: string;

  constructor(objects: ObjectReader, commit: string) {
    this.objects = objects;
    this.commit = commit;
  }

  async batch(): Promise<Batch | 'malformed' | 'newer'> {
    const bytes = await this.read(BATCH_FILE, SYNC_LIMITS.batchBytes);
    const stored = parseObject(bytes?.toString() ?? '');
    if (typeof stored?.format === 'number' && stored.format > BATCH_FORMAT) return 'newer';
    return BATCH.safeParse(stored).data ?? 'malformed';
  }

  /** Stores those of the files that are there and match their checksums. */
  async attachments(repo: Repo, files: Incoming['files']): Promise<Attachment[]> {
    const attachments: Attachment[] = [];
    for (const { name, sha256: checksum, hasPreview } of files) {
      const room = Math.min(LIMITS.attachmentBytes, SYNC_LIMITS.fileBytesPerBatch - this.bytes);
      const bytes = await this.read(filePath(checksum), room);
      if (!bytes || sha256(bytes) !== checksum) continue;
      attachments.push(attach(repo, { name, bytes }, { withPreview: hasPreview }));
    }
    return attachments;
  }

  /** Undefined when the file is missing or too large. */
  private async read(path: string, mostBytes: number): Promise<Buffer | undefined> {
    const bytes = await this.objects
      .blob(`${this.commit}:${path}`, mostBytes)
      // Asking for the commit throws again if git has failed, which must not pass for a bad batch.
      .catch(() => this.objects.blob(this.commit, 0));
    this.bytes += bytes?.length ?? 0;
    return bytes;
  }
}
