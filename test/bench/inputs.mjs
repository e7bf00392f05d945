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
