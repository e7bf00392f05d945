import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchRepo } from '../support/fixtures';
import { connectMcp } from '../support/mcp.mjs';
import { canMount, NEEDS_MOUNTS, WITH_OWN_MOUNTS } from '../support/mounts.mjs';
import { PAIR_BIN } from '../support/scratch.mjs';

// A server that answers hooks keeps a watch and a git process between calls. Neither may change
// what is recorded.

const onLinux = test.runIf(process.platform === 'linux');
const FILES = { '.gitignore': '*.log\n', 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' };

/** `prelude` is run first, in namespaces of the server's own. */
async function startServer(scratch, prelude?: string) {
  const script = ['sh', '-c', `${prelude} && exec "$@"`, 'sh', process.execPath, PAIR_BIN, 'mcp'];
  const command = prelude && [...WITH_OWN_MOUNTS, ...script];
  const server = await connectMcp(scratch, { agent: 'alpha', clientName: 'claude-code', command });
  onTestFinished(() => server.close());
  const common = { host: 'claude', session_id: 'one', cwd: scratch.root };
  const hook = (event, fields) =>
    server.call('hook', { ...common, hook_event_name: event, ...fields });
  await hook('SessionStart', { source: 'startup' });
  await hook('UserPromptSubmit', { prompt: 'Build it' });
  let calls = 0;
  const build = async (act) => {
    const call = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: `${++calls}` };
    await hook('PreToolUse', call);
    act();
    await hook('PostToolUse', call);
  };
  return { ...server, build };
}

const readProc = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
};
const isReader = (pid) => readProc(pid, 'cmdline').includes('cat-file');
const readersOf = (pid) => readProc(pid, `task/${pid}/children`).split(' ').filter(isReader);
const isWatching = (pid) =>
  readdirSync(`/proc/${pid}/fdinfo`).some((fd) => /^inotify/m.test(readProc(pid, `fdinfo/${fd}`)));

const changedByAlpha = (scratch) =>
  [...scratch.pair(['diff', '--by', 'alpha']).stdout.matchAll(/^diff --git a\/\S+ b\/(\S+)/gm)]
    .map(([, path]) => path)
    .sort();

onLinux('under a watch, a command is credited with just what git calls changed', async () => {
  const scratch = scratchRepo(FILES);
  const server = await startServer(scratch);
  await server.build(() => {});
  await vi.waitFor(() => expect(isWatching(server.pid)).toBe(true), { timeout: 20_000 });

  const steps = [
    () => scratch.write({ 'a.txt': 'changed\n', 'b.txt': FILES['b.txt'], 'run.log': 'secret\n' }),
    () => {
      scratch.write({ 'c.tmp': 'saved by renaming\n', 'gone.tmp': 'for a moment\n' });
      renameSync(scratch.path('c.tmp'), scratch.path('c.txt'));
      rmSync(scratch.path('gone.tmp'));
    },
    () => execFileSync('mkfifo', [scratch.path('pipe')]),
    () => scratch.write({ 'a.txt': FILES['a.txt'], 'new.txt': 'new\n' }),
    () => chmodSync(scratch.path('b.txt'), 0o755),
    () => rmSync(scratch.path('a.txt')),
  ];
  for (const step of steps) {
    await server.build(step);
    const listed = scratch.git('--no-optional-locks', 'status', '--porcelain').match(/\S+$/gm);
    expect(changedByAlpha(scratch)).toEqual(listed.sort());
  }
  expect(scratch.pair(['who', 'run.log']).stdout).toContain('Pair does not record');
});

onLinux('the git process that a server keeps follows commits, and ends with it', async () => {
  const scratch = scratchRepo(FILES);
  const server = await startServer(scratch);
  await server.build(() => scratch.write({ 'a.txt': 'one\n' }));
  const [first] = readersOf(server.pid);
  expect(first).toBeDefined();

  scratch.commit({ 'b.txt': 'committed since\n' });
  scratch.git('gc', '-q', '--prune=now');
  await server.build(() => scratch.write({ 'b.txt': 'committed since\ntwo\n' }));
  expect(scratch.pair(['diff', '--by', 'alpha']).stdout).toContain(' committed since\n+two\n');

  process.kill(Number(first), 'SIGKILL');
  await vi.waitFor(() => expect(readProc(first, 'stat')).toBe(''), { timeout: 20_000 });
  await server.build(() => scratch.write({ 'c.txt': 'three\n' }));
  expect(changedByAlpha(scratch)).toEqual(['b.txt', 'c.txt']);

  const [second] = readersOf(server.pid);
  expect(isReader(second)).toBe(true);
  await server.close();
  await vi.waitFor(() => expect(isReader(second)).toBe(false), { timeout: 20_000 });
});

test.runIf(canMount()).each([
  ['the kernel allows too few watches', 'echo 1 > /proc/sys/user/max_inotify_watches'],
  [
    'a folder is another mount, whose writes from outside go unreported',
    'mkdir ../up ../work && mount -t overlay -o lowerdir=src,upperdir=../up,workdir=../work none src',
  ],
])(`git is asked where %s ${NEEDS_MOUNTS}`, async (_, prelude) => {
  const scratch = scratchRepo({ ...FILES, 'src/d.txt': 'd\n' });
  const server = await startServer(scratch, prelude);
  await server.build(() => {});
  // Time for a watch to start, if one wrongly did. Without it the test can only pass.
  await sleep(300);
  await server.build(() => {});
  await server.build(() => scratch.write({ 'src/d.txt': 'changed\n' }));
  expect(changedByAlpha(scratch)).toEqual(['src/d.txt']);
});
