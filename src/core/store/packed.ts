import { createHash } from 'node:crypto';
import { readCache, writeCache } from './cache';

// A cache of JSON and large arrays of numbers, which load without being parsed:
// a checksum, the number of parts, each part's length, then the parts at multiples of 4 bytes.

const CHECKSUM_BYTES = 20;
const WORD_BYTES = 4;

export interface Packed<Data> {
  data: Data;
  arrays: Uint8Array[];
}

/** `format` is part of the checksum, so a file of another format counts as damaged. */
export function writePacked(
  path: string,
  format: string,
  data: unknown,
  arrays: (Uint32Array | Float32Array)[],
): void {
  const json = Buffer.from(JSON.stringify(data));
  const padding = Buffer.from(' '.repeat(WORD_BYTES - (json.length % WORD_BYTES)));
  const lengths = [json.length + padding.length, ...arrays.map((array) => array.byteLength)];
  const parts = [Uint32Array.of(lengths.length, ...lengths), json, padding, ...arrays].map(
    (part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
  );
  const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), ...parts]);
  checksum(format, bytes).copy(bytes);
  writeCache(path, bytes);
}

/** Undefined when the file is missing or damaged. */
export function readPacked<Data>(path: string, format: string): Packed<Data> | undefined {
  const bytes = readCache(path);
  if (!bytes || !checksum(format, bytes).equals(bytes.subarray(0, CHECKSUM_BYTES)))
    return undefined;

  const [count = 0] = asUint32(bytes.subarray(CHECKSUM_BYTES, CHECKSUM_BYTES + WORD_BYTES));
  let end = CHECKSUM_BYTES + WORD_BYTES * (count + 1);
  const lengths = asUint32(bytes.subarray(CHECKSUM_BYTES + WORD_BYTES, end));
  const [json, ...arrays] = Array.from(lengths, (length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
  return { data: JSON.parse(String(json)) as Data, arrays };
}

export function asUint32(bytes: Uint8Array = new Uint8Array()): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / WORD_BYTES);
}

export function asFloat32(bytes: Uint8Array = new Uint8Array()): Float32Array {
  return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / WORD_BYTES);
}

function checksum(format: string, bytes: Buffer): Buffer {
  return createHash('sha1').update(format).update(bytes.subarray(CHECKSUM_BYTES)).digest();
}
