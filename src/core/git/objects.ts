import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join, posix } from 'node:path';
import { PairError } from '../base/errors';
import { MINUTE } from '../base/format';
import { FOLDER_MODE, SUBMODULE_MODE } from '../base/modes';
import type { Repo } from '../base/repo';
import { commonGitFolder } from './folders';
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
  private readonly identity: string;
  private readonly waiting: Request[] = [];
  private readonly trees = new Map<string, Promise<Map<string, TreeEntry>>>();
  private readonly blobs = new Map<string, Buffer>();
  private unsent = '';
  private answered = 0;
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = 0;
  private failure: Error | undefined;

  constructor(git: GitProcess, identity: string) {
    this.git = git;
    this.identity = identity;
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
    const known = this.blobs.get(oid);
    if (known) return known.length > maxBytes ? undefined : known;
    const info = await this.ask('info', oid);
    if (!info) throw new PairError('git', `git does not have the object ${oid}.`);
    return info.size > maxBytes ? undefined : (await this.ask('contents', oid))?.bytes;
  }

  async treeOf(commit: string): Promise<string | undefined> {
    return (await this.ask('info', `${commit}^{tree}`))?.oid;
  }

  /** Spares reading back a blob that this call has made. */
  remember(oid: string, bytes: Buffer): void {
    this.blobs.set(oid, bytes);
  }

  close(): void {
    this.git.stdin.end();
  }

  /** Lets this process end while the reader is open. Git then ends too. */
  rest(): void {
    for (const handle of this.handles()) handle.unref();
    this.trees.clear();
    this.blobs.clear();
    this.waiting.splice(0, this.answered);
    this.answered = 0;
  }

  /** False if it has failed, or was started on another repository than the one now there. */
  resume(identity: string): boolean {
    if (this.failure || identity !== this.identity) return false;
    for (const handle of this.handles()) handle.ref();
    return true;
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

  private handles() {
    const { git } = this;
    return [git, git.stdin as Socket, git.stdout as Socket, git.stderr as Socket];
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
      if (this.unsent === '') process.nextTick(() => this.send());
      this.unsent += `${command} ${name}\n`;
    });
  }

  /** Requests come by the thousand. Those of one moment share a system call, and so do the replies. */
  private send(): void {
    this.git.stdin.write(`${this.unsent}flush\n`);
    this.unsent = '';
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

const READER_COMMAND = ['cat-file', '--batch-command', '--buffer'];

const lent = new WeakMap<Repo, ObjectReader>();

/** Longer than a model takes between two edits. */
const SPARE_MS = 5 * MINUTE;
/** The readers that nobody uses, by checkout. Undefined in a process that ends with its call. */
let spares: Map<string, { reader: ObjectReader; expiry: NodeJS.Timeout }> | undefined;

/** From now on, a reader stays for the next call. On Windows it would keep git from deleting packs. */
export function keepReadersOpen(): void {
  if (process.platform !== 'win32') spares ??= new Map();
}

/** A call inside another's `use` gets the same reader, which spares a process and its reads. */
export async function withObjects<Result>(
  repo: Repo,
  use: (objects: ObjectReader) => Promise<Result>,
): Promise<Result> {
  const objects =
    lent.get(repo) ??
    takeSpare(repo) ??
    new ObjectReader(await startGit(repo, READER_COMMAND), identityOf(repo));
  lent.set(repo, objects);
  objects.users++;
  try {
    return await use(objects);
  } finally {
    if (--objects.users === 0) giveBack(repo, objects);
  }
}

/** Differs once the checkout is deleted and made again, or its configuration changes. */
function identityOf(repo: Repo): string {
  if (!spares) return '';
  const config = statSync(join(commonGitFolder(repo), 'config'), { throwIfNoEntry: false });
  return `${statSync(repo.root).ino} ${config?.ino} ${config?.ctimeMs}`;
}

function takeSpare(repo: Repo): ObjectReader | undefined {
  const spare = spares?.get(repo.root);
  if (!spare) return undefined;
  spares?.delete(repo.root);
  clearTimeout(spare.expiry);
  if (spare.reader.resume(identityOf(repo))) return spare.reader;
  spare.reader.close();
  return undefined;
}

function giveBack(repo: Repo, reader: ObjectReader): void {
  if (lent.get(repo) === reader) lent.delete(repo);
  if (!spares || spares.has(repo.root)) {
    reader.close();
    return;
  }
  const expire = () => {
    spares?.delete(repo.root);
    reader.close();
  };
  const expiry = setTimeout(expire, SPARE_MS).unref();
  reader.rest();
  spares.set(repo.root, { reader, expiry });
}

/** Content that git must convert. Without `bytes`, it is the working file at `path`. */
export function writeFilteredBlob(repo: Repo, path: string, bytes?: Buffer): Promise<string> {
  const source = bytes ? ['--stdin', `--path=${path}`] : ['--', path];
  return gitText(repo, ['hash-object', '-w', ...source], { input: bytes });
}
