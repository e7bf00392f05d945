import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo/find';
import { gitText } from './run';
import { withTemporaryFolder } from './temporary';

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
  const oids = await writePlain(repo, plain);
  for (const { path, bytes } of sources.filter((source) => !oids.has(source.path))) {
    const source = bytes ? ['--stdin', `--path=${path}`] : ['--', path];
    oids.set(path, await gitText(repo, ['hash-object', '-w', ...source], { input: bytes }));
  }
  return oids;
}

async function writePlain(repo: Repo, sources: BlobSource[]): Promise<Map<string, string>> {
  if (sources.length === 0) return new Map();
  return withTemporaryFolder(async (folder) => {
    const files = sources.map((_, at) => join(folder, String(at)));
    for (const [at, file] of files.entries()) writeFileSync(file, sources[at]?.bytes ?? '');
    const args = ['hash-object', '-w', '--no-filters', '--stdin-paths'];
    const oids = (await gitText(repo, args, { input: files.join('\n') })).split('\n');
    return new Map(sources.map(({ path }, at) => [path, oids[at] as string]));
  });
}
