import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PairError } from '../base/errors';
import { FOLDER_MODE, SUBMODULE_MODE } from '../base/modes';
import type { Repo } from '../base/repo';
import { withTemporaryFolder } from '../store/files';
import { exitFailure, type GitProcess, gitText, startFailure, startGit } from './run';

export interface TreeEntry {
  mode: string;
  oid: string;
}

interface Reply {
  oid: string;
  size: number;
  bytes: Buffer;
}

interface Request {
  wantsBytes: boolean;
  resolve(reply: Reply | undefined): void;
  reject(error: Error): void;
}

/** Reads any number of objects through one git process, and never loads the index. */
export class ObjectReader {
  users = 0;
  private readonly git;
  private readonly waiting: Request[] = [];
  private readonly trees = new Map<string, Promise<Map<string, TreeEntry>>>();
  private answered = 0;
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = 0;
  private failure: Error | undefined;

  constructor(git: GitProcess) {
    this.git = git;
    let stderr = '';
    this.git.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr += text;
    });

    this.git.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    this.git.on('error', (error) => this.fail(startFailure(error)));
    this.git.on('close', (code) => this.fail(exitFailure(stderr, code ?? -1)));
  }

  /** The file at a repo path in a commit or tree. Undefined for a folder or a submodule too. */
  async fileAt(revision: string, path: string): Promise<TreeEntry | undefined> {
    const entry = await this.entryAt(revision, path);
    return entry?.mode === FOLDER_MODE || entry?.mode === SUBMODULE_MODE ? undefined : entry;
  }

  /** Undefined when the blob is larger than `maxBytes`. */
  async blob(oid: string, maxBytes: number): Promise<Buffer | undefined> {
    const info = await this.ask('info', oid);
    if (!info) throw new PairError('git', `git does not have the object ${oid}.`);
    return info.size > maxBytes ? undefined : (await this.ask('contents', oid))?.bytes;
  }

  close(): void {
    this.git.stdin.end();
  }

  async entryAt(revision: string, path: string): Promise<TreeEntry | undefined> {
    const folder = posix.dirname(path);
    const key = `${revision}:${folder}`;
    const tree = this.trees.get(key) ?? this.readTree(revision, folder);
    this.trees.set(key, tree);
    return (await tree).get(posix.basename(path));
  }

  /** A folder's entries by name. Read as Latin-1, a name keeps its bytes whatever they are. */
  async entriesOf(tree: string, encoding: 'utf8' | 'latin1'): Promise<Map<string, TreeEntry>> {
    const entries = new Map<string, TreeEntry>();
    const { bytes, oid = '' } = (await this.ask('contents', `${tree}^{tree}`)) ?? {};
    for (let at = 0; bytes && at < bytes.length; ) {
      const space = bytes.indexOf(' ', at);
      const nul = bytes.indexOf(0, space);
      const mode = bytes.toString('latin1', at, space);
      at = nul + 1 + oid.length / 2;
      entries.set(bytes.toString(encoding, space + 1, nul), {
        mode,
        oid: bytes.toString('hex', nul + 1, at),
      });
    }
    return entries;
  }

  private async readTree(revision: string, folder: string): Promise<Map<string, TreeEntry>> {
    const own = folder === '.' ? undefined : await this.entryAt(revision, folder);
    if (revision === '' || (folder !== '.' && own?.mode !== FOLDER_MODE)) return new Map();
    return this.entriesOf(own?.oid ?? revision, 'utf8');
  }

  private ask(command: 'info' | 'contents', name: string): Promise<Reply | undefined> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.waiting.push({ wantsBytes: command === 'contents', resolve, reject });
      // Requests come by the thousand, and those of one moment share a system call.
      this.git.stdin.cork();
      process.nextTick(() => this.git.stdin.uncork());
      this.git.stdin.write(`${command} ${name}\n`);
    });
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;
    let rest = Buffer.concat(this.chunks);
    this.needed = 0;
    for (let end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
      const request = this.waiting[this.answered];
      const [oid = '', , sizeText] = rest.toString('latin1', 0, end).split(' ');
      const size = Number(sizeText);
      const exists = !Number.isNaN(size);
      const length = end + 1 + (exists && request?.wantsBytes ? size + 1 : 0);
      if (rest.length < length) {
        this.needed = length;
        break;
      }
      this.answered++;
      request?.resolve(
        exists ? { oid, size, bytes: rest.subarray(end + 1, length - 1) } : undefined,
      );
      rest = rest.subarray(length);
    }
    this.chunks = [rest];
    this.buffered = rest.length;
  }

  private fail(cause: Error): void {
    this.failure ??= cause;
    for (const request of this.waiting.splice(this.answered)) request.reject(this.failure);
  }
}

const lent = new WeakMap<Repo, ObjectReader>();

/** A call inside another's `use` gets the same reader, which spares a process and its reads. */
export async function withObjects<Result>(
  repo: Repo,
  use: (objects: ObjectReader) => Promise<Result>,
): Promise<Result> {
  const objects =
    lent.get(repo) ?? new ObjectReader(await startGit(repo, ['cat-file', '--batch-command']));
  lent.set(repo, objects);
  objects.users++;
  try {
    return await use(objects);
  } finally {
    if (--objects.users === 0) objects.close();
    if (objects.users === 0 && lent.get(repo) === objects) lent.delete(repo);
  }
}

/** Content for git to store. Without `bytes`, it is the working file at `path`. */
export interface BlobSource {
  path: string;
  bytes?: Buffer;
  /** Whether git must apply the path's filters and conversions to the bytes. */
  isFiltered?: boolean;
}

/** Stores each source, and gives its object id. All that need no filter share one git process. */
export async function writeBlobs(repo: Repo, sources: BlobSource[]): Promise<Map<string, string>> {
  const plain = sources.filter(({ bytes, isFiltered }) => bytes && !isFiltered);
  const ids = await writeObjects(
    repo,
    'blob',
    plain.map(({ bytes }) => bytes as Buffer),
  );
  const oids = new Map(plain.map(({ path }, at) => [path, ids[at] as string]));
  for (const { path, bytes } of sources.filter((source) => !oids.has(source.path))) {
    const source = bytes ? ['--stdin', `--path=${path}`] : ['--', path];
    oids.set(path, await gitText(repo, ['hash-object', '-w', ...source], { input: bytes }));
  }
  return oids;
}

/** Git's own limit, past which it keeps what it receives as one pack. */
const MOST_LOOSE = 100;

/** Stores the objects as they are, and gives their ids. */
export async function writeObjects(repo: Repo, type: 'blob' | 'tree', objects: Buffer[]) {
  if (objects.length === 0) return [];
  if (type === 'blob' && objects.length > MOST_LOOSE) return importBlobs(repo, objects);
  return withTemporaryFolder(async (folder) => {
    const files = objects.map((bytes, at) => {
      const file = join(folder, String(at));
      writeFileSync(file, bytes);
      return file;
    });
    const args = ['hash-object', '-w', '-t', type, '--no-filters', '--stdin-paths'];
    return (await gitText(repo, args, { input: files.join('\n') })).split('\n');
  });
}

/** Spares two files for each blob: the one that git would read, and the one that it would write. */
async function importBlobs(repo: Repo, blobs: Buffer[]): Promise<string[]> {
  const commands = blobs.flatMap((bytes, at) => [
    Buffer.from(`blob\nmark :${at + 1}\ndata ${bytes.length}\n`),
    bytes,
    Buffer.from(`\nget-mark :${at + 1}\n`),
  ]);
  const input = Buffer.concat(commands);
  return (await gitText(repo, ['fast-import', '--quiet', '--depth=0'], { input })).split('\n');
}
