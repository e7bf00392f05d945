import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type * as zlib from 'node:zlib';
import { idOf } from '../base/ids';
import { parseObject } from '../base/json';
import { OWNER_ONLY, unlessMissing, writeWhole } from './files';

// A long text, such as a lock file, differs little from one version to the next. It is stored as a
// list of compressed pieces. The text itself decides where a piece ends, so an insertion changes one
// piece, and the versions share all the others.

export const LIST_SUFFIX = '.pieces';

const SHORTEST = 8 * 1024;
const LONGEST = 128 * 1024;
/** A piece ends where the top 13 bits of the hash are zero, which is once in 8 KB. */
const UNUSED_BITS = 32 - 13;

/** `name` is that of its file, and `size` is before compression. */
type Piece = [name: string, size: number];

/** Most calls store nothing that is large, and need not load this. */
const loadZlib = () => require('node:zlib') as typeof zlib;

function* split(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const end = endOfPiece(bytes, start);
    yield bytes.subarray(start, end);
    start = end;
  }
}

function endOfPiece(bytes: Buffer, start: number): number {
  const limit = Math.min(bytes.length, start + LONGEST);
  // Each step shifts the hash by a bit, so it depends on the last 32 bytes alone.
  let hash = 0;
  for (let at = start + SHORTEST; at < limit; at++) {
    hash = ((hash << 1) + (bytes[at] as number)) | 0;
    if (Math.imul(hash, 0x9e3779b1) >>> UNUSED_BITS === 0) return at + 1;
  }
  return limit;
}

/** Gives the number of bytes that it added to the folder. */
export function writePieces(folder: string, id: string, bytes: Buffer): number {
  const pieces: Piece[] = [];
  const now = new Date();
  let added = 0;
  const write = (name: string, content: Buffer) => {
    writeWhole(join(folder, name), content, OWNER_ONLY);
    added += content.length;
  };
  for (const content of split(bytes)) {
    const name = `${idOf(content)}.gz`;
    pieces.push([name, content.length]);
    // Pruning keeps what was touched lately, which protects the piece until the index names its text.
    if (readPiece(folder, [name, content.length])) utimesSync(join(folder, name), now, now);
    else write(name, loadZlib().gzipSync(content, { level: 1 }));
  }
  write(id + LIST_SUFFIX, Buffer.from(JSON.stringify({ pieces })));
  return added;
}

export function piecesOf(folder: string, id: string): Piece[] | undefined {
  const path = join(folder, id + LIST_SUFFIX);
  const list = existsSync(path) ? unlessMissing(() => readFileSync(path, 'utf8')) : undefined;
  return list === undefined ? undefined : (parseObject(list)?.pieces as Piece[] | undefined);
}

/** Still compressed. Gzip ends in the size of its content, which a file that was cut short lacks. */
function readPiece(folder: string, [name, size]: Piece): Buffer | undefined {
  const stored = unlessMissing(() => readFileSync(join(folder, name)));
  const isComplete = stored && stored.length > 4 && stored.readUInt32LE(stored.length - 4) === size;
  return isComplete ? stored : undefined;
}

export function hasPieces(folder: string, id: string): boolean {
  return piecesOf(folder, id)?.every((piece) => readPiece(folder, piece)) ?? false;
}

/** Undefined unless every piece is there and sound. */
export function readPieces(folder: string, id: string): Buffer | undefined {
  const stored = piecesOf(folder, id)?.map((piece) => readPiece(folder, piece));
  if (!stored?.every((piece) => piece !== undefined)) return undefined;
  try {
    return loadZlib().gunzipSync(Buffer.concat(stored));
  } catch {
    return undefined;
  }
}
