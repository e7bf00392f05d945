import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, extensions, Uri, workspace } from 'vscode';
import { Scratch } from '../support/scratch.mjs';

const PATIENCE_MS = 30_000;
const tests = [];
const scratches = [];

export function test(name, body) {
  tests.push({ name, body });
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** A scratch repository that is not in the workspace yet. Text files start no language server. */
export function newRepo(files = { 'src/a.txt': 'a\n', 'src/b.txt': 'b\n' }) {
  const scratch = new Scratch(files);
  scratches.push(scratch);
  return Object.assign(scratch, {
    uri: (path) => Uri.file(scratch.path(path)),
    /** Each claimed path with its holder, as the CLI reports them. */
    holders(cwd = scratch.root) {
      const { claims } = scratch.json(['status'], { cwd });
      return Object.fromEntries(
        claims.flatMap(({ agent, paths }) => paths.map((path) => [path, agent])),
      );
    },
  });
}

export async function addFolder(path) {
  const uri = Uri.file(path);
  await new Promise((resolve) => {
    const listener = workspace.onDidChangeWorkspaceFolders(() => resolve(listener.dispose()));
    workspace.updateWorkspaceFolders(workspace.workspaceFolders.length, 0, { uri });
  });
}

/** A scratch repository, added to the workspace. */
export async function addRepo(files) {
  const repo = newRepo(files);
  await addFolder(repo.root);
  return repo;
}

/** The entry point that the editor calls. */
export async function run() {
  await extensions.getExtension('pair.pair').activate();
  const results = [];
  for (const { name, body } of tests) {
    const started = Date.now();
    const timeout = sleep(2 * PATIENCE_MS, new Error('It did not end.'), { ref: false });
    const error = await Promise.race([
      body().then(
        () => undefined,
        (thrown) => thrown,
      ),
      timeout,
    ]);
    console.log(error ? `✗ ${name}\n${error.stack}` : `✓ ${name} (${Date.now() - started} ms)`);
    results.push({ name, status: error ? 'failed' : 'passed' });
    await commands.executeCommand('workbench.action.closeAllEditors');
  }
  for (const scratch of scratches) scratch.remove();
  writeFileSync(process.env.PAIR_TEST_RESULTS, JSON.stringify(results));
}
