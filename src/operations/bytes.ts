import { safeLines } from '../core/base/safe-text';

/** A file or a patch may be in any encoding, so it stays bytes until it has to be text. */
export class Bytes {
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  toJSON(): string {
    return this.bytes.toString();
  }

  toSafeText(): string {
    return safeLines(this.toJSON()).join('\n').replace(/\n$/, '');
  }
}
