import type * as zlib from 'node:zlib';
import { checksumLike, objectId } from '../base/ids';
import type { Repo } from '../base/repo';
import { runGit } from './run';

// A pack, as in gitformat-pack(5), is the one form in which a single git process takes objects of
// several types, and with no temporary file.

interface GitObject {
  type: 'blob' | 'tree';
  bytes: Buffer;
}

const VERSION = 2;
const TYPE_NUMBERS = { tree: 2, blob: 3 };
/** Git's own limit, past which it keeps what it receives as one pack. */
const MOST_LOOSE = 100;
/** Starting to compress takes longer than it saves on fewer bytes than this. */
const SHORTEST_COMPRESSED = 256;

/** Holds new objects in memory. Git gets them only with `store`. */
export class ObjectBatch {
  private readonly repo: Repo;
  /** Any object id of the repository, which tells its hash. */
  private readonly model: string;
  private readonly waiting = new Map<string, GitObject>();

  constructor(repo: Repo, model: string) {
    this.repo = repo;
    this.model = model;
  }

  add(type: GitObject['type'], bytes: Buffer): string {
    const oid = objectId(type, bytes, this.model);
    this.waiting.set(oid, { type, bytes });
    return oid;
  }

  async store(): Promise<void> {
    const waiting = new Map(this.waiting);
    await storeObjects(this.repo, [...waiting.values()], this.model);
    for (const oid of waiting.keys()) this.waiting.delete(oid);
  }
}

async function storeObjects(repo: Repo, objects: GitObject[], model: string): Promise<void> {
  if (objects.length === 0) return;
  const isKept = objects.length > MOST_LOOSE;
  const header = Buffer.from('PACK........');
  header.writeUInt32BE(VERSION, 4);
  header.writeUInt32BE(objects.length, 8);
  const { deflateSync } = require('node:zlib') as typeof zlib;
  const entries = objects.flatMap((object) => {
    // Git compresses a loose object anew.
    const level = isKept && object.bytes.length >= SHORTEST_COMPRESSED ? 1 : 0;
    const memory = level === 0 ? { memLevel: 1, windowBits: 9 } : {};
    const chunkSize = object.bytes.length + SHORTEST_COMPRESSED;
    return [entryHeader(object), deflateSync(object.bytes, { level, chunkSize, ...memory })];
  });
  const pack = Buffer.concat([header, ...entries]);
  const input = Buffer.concat([pack, Buffer.from(checksumLike(model, pack), 'hex')]);
  await runGit(repo, isKept ? ['index-pack', '--stdin'] : ['unpack-objects', '-q'], { input });
}

/** The type and the size's lowest four bits, then seven more in each byte. A high bit says that more follow. */
function entryHeader({ type, bytes: { length } }: GitObject): Buffer {
  const groups = [(TYPE_NUMBERS[type] << 4) | (length & 0x0f)];
  for (let rest = length >>> 4; rest > 0; rest >>>= 7) groups.push(rest & 0x7f);
  return Buffer.from(groups.map((group, at) => (at < groups.length - 1 ? group | 0x80 : group)));
}
