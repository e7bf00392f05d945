import { createHash } from 'node:crypto';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { PROJECT } from '../support/scratch.mjs';

export const numbered = (count) =>
  Array.from({ length: count }, (_, at) => `const v${at} = ${at};\n`);

/**
 * The journal has no front end of its own, so it is timed as the guard calls it: in process. Gives
 * the function that records an author's changes to `paths`, or to the whole tree.
 */
export async function loadRecorder() {
  const folder = mkdtempSync(join(tmpdir(), 'pair-bench-'));
  const outfile = join(folder, 'journal.cjs');
  const contents = "export { recordChanges } from './src/core/recording/record';";
  const options = { bundle: true, platform: 'node', mainFields: ['module', 'main'], outfile };
  await build({ ...options, stdin: { contents, resolveDir: PROJECT } });
  const { recordChanges } = await import(pathToFileURL(outfile));
  rmSync(folder, { recursive: true });
  return (scratch, { paths, author, now = Date.now }) => {
    const scope = { repo: { root: scratch.root, ignoresCase: false }, now, warn() {} };
    return recordChanges(scope, { paths, attribute: () => ({ author, evidence: 'observed' }) });
  };
}

export function fillBoard(scratch, count) {
  scratch.write({ '.pair/board.jsonl': '' });
  const start = Date.now() - count * 10;
  const lineFor = (seq) => {
    const ts = new Date(start + seq * 10).toISOString();
    const message = { ts, agent: `agent-${seq % 4}`, kind: 'note', text: `message number ${seq}` };
    return `${JSON.stringify({ ...message, origin: 'bench', seq, clock: seq })}\n`;
  };
  for (let done = 0; done < count; done += 10_000) {
    const length = Math.min(10_000, count - done);
    const lines = Array.from({ length }, (_, index) => lineFor(done + index + 1));
    appendFileSync(scratch.path('.pair/board.jsonl'), lines.join(''));
  }
}

/**
 * An npm lock file of about `lines` lines, whose hashes compress as badly as real ones. Each round
 * updates ten more packages, all over the file.
 */
export function lockFile(lines, rounds) {
  const count = Math.floor(lines / 8);
  const updated = new Set(Array.from({ length: 10 * rounds }, (_, at) => (at * 7919) % count));
  const packages = Array.from({ length: count }, (_, at) => {
    const [name, version] = [`package-${at}`, updated.has(at) ? '2.10.0' : '1.0.0'];
    const entry = {
      version,
      resolved: `https://registry.example/${name}/-/${name}-${version}.tgz`,
      integrity: `sha512-${createHash('sha512')
        .update(name + version)
        .digest('base64')}`,
      dependencies: { [`package-${(at * 31) % count}`]: '*' },
    };
    return [`node_modules/${name}`, entry];
  });
  return `${JSON.stringify({ packages: Object.fromEntries(packages) }, null, 2)}\n`;
}

/** Gives the repository a remote, and a colleague's clone of it. Both lie beside the repository. */
export function addUpstream(scratch) {
  scratch.git('clone', '-q', '--bare', '.', '../remote.git');
  scratch.git('remote', 'add', 'origin', join(scratch.base, 'remote.git'));
  scratch.git('fetch', '-q');
  scratch.git('branch', '-qu', 'origin/main');
  scratch.git('clone', '-q', '../remote.git', '../other');
}

/** The colleague pushes a commit with these files. */
export function pushUpstream(scratch, files) {
  const git = (...args) => scratch.git('-C', '../other', ...args);
  git('pull', '-q');
  for (const [path, content] of Object.entries(files))
    scratch.write({ [`../other/${path}`]: content });
  git('add', '-A');
  git('commit', '-qm', 'upstream');
  git('push', '-q');
}
