import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { readGitStatus } from '../../src/core/git/status';
import { TreeWatch } from '../../src/core/git/tree-watch';
import { WatchedStatus } from '../../src/core/git/watched-status';
import { scratchRepo } from '../support/fixtures';

const onLinux = test.runIf(process.platform === 'linux');
const FILES = {
  '.gitignore': 'out/\n*.log\n',
  'a.txt': 'a\n',
  'src/b.txt': 'b\n',
  'src/deep/c.txt': 'c\n',
};
const PATHS = [
  'a.txt',
  'new.txt',
  'x.log',
  'src',
  'src/b.txt',
  'src/deep',
  'src/deep/c.txt',
  'out',
  'out/o.txt',
  'logs/l.log',
  'logs/l.txt',
  'fresh/er/f.txt',
];

const ACTIONS = {
  write: (scratch, path, _other, text) => scratch.write({ [path]: text }),
  restore: (scratch, path) => scratch.write({ [path]: FILES[path] ?? '' }),
  remove: (scratch, path) => rmSync(scratch.path(path), { recursive: true }),
  rename: (scratch, path, other) => renameSync(scratch.path(path), scratch.path(other)),
  folder: (scratch, path) => mkdirSync(scratch.path(path), { recursive: true }),
  chmod: (scratch, path) => chmodSync(scratch.path(path), 0o755),
  link: (scratch, path, other) => symlinkSync(other, scratch.path(path)),
  ignore: (scratch, path) => scratch.write({ '.gitignore': `${path}\n` }),
  exclude: (scratch, path) => scratch.write({ '.git/info/exclude': `${path}\n` }),
  add: (scratch, path) => scratch.git('add', '-Af', path),
  intend: (scratch, path) => scratch.git('add', '-N', path),
  untrack: (scratch, path) => scratch.git('rm', '-rq', '--cached', path),
  commit: (scratch) => scratch.git('commit', '-qm', 'commit'),
  nest: (scratch, path) => scratch.git('init', '-q', path),
};

const listOf = ({ changes, head }) => [
  head,
  ...changes.map((change) => JSON.stringify(change)).sort(),
];

onLinux('a watched status is what git says, after any mix of changes', async () => {
  const action = fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom('write', 'write', 'restore', 'remove', 'rename') },
    fc.constantFrom(...Object.keys(ACTIONS)),
  );
  const step = fc.tuple(action, fc.constantFrom(...PATHS), fc.constantFrom(...PATHS), fc.nat(3));
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 25, maxLength: 25 }),
    async (steps) => {
      const scratch = scratchRepo(FILES);
      scratch.write({ 'out/o.txt': 'o\n', 'logs/l.log': 'l\n' });
      const repo = findRepo(scratch.root);
      const watched = new WatchedStatus(repo);
      onTestFinished(() => watched.close());
      await watched.prepare();
      for (const [turn, [name, path, other, next]] of steps.entries()) {
        try {
          ACTIONS[name](scratch, path, other, `${turn}\n`);
        } catch {
          // Such as a file that is written where a folder is.
        }
        if (next === 0) continue;
        const { status, touched } = await watched.glance();
        const untouched = ({ changes, head }) =>
          listOf({ head, changes: changes.filter(({ path }) => !touched.includes(path)) });
        const current = await readGitStatus(repo, { untracked: 'all' });
        expect(listOf(status), `glance ${turn}`).toEqual(untouched(current));
        if (turn % 3 === 0) continue;
        // The last choice leaves a watch starting while the next change is made.
        const [ours, gits] = [
          await watched.read(),
          await readGitStatus(repo, { untracked: 'all' }),
        ];
        expect(listOf(ours), `step ${turn}`).toEqual(listOf(gits));
        const preparing = watched.prepare();
        if (next < 3) await preparing;
      }
      await watched.prepare();
    },
  );
  await fc.assert(property, {
    seed: 19,
    numRuns: Number(process.env.PAIR_PROPERTY_RUNS ?? 4),
    endOnFailure: true,
  });
});

onLinux(
  'a watch names just the touched files, and gives up after a burst that may overflow',
  async () => {
    const scratch = scratchRepo(FILES);
    scratch.write({ 'out/o.txt': 'o\n' });
    const watch = await TreeWatch.start(findRepo(scratch.root));
    onTestFinished(() => watch.close());
    scratch.write({ 'src/deep/c.txt': 'changed\n', 'out/o.txt': 'built\n' });
    expect(await watch.take()).toEqual(['src/deep/c.txt']);
    expect(await watch.take()).toEqual([]);

    // The kernel merges equal events in a row, so two files take turns.
    for (let count = 0; count < 20_000; count++)
      writeFileSync(scratch.path(`${count % 2}.log`), '.', { flag: 'a' });
    scratch.write({ 'a.txt': 'after the queue was full\n' });
    expect(await watch.take()).toBeUndefined();
  },
);
