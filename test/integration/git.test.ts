import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';

const filesIn = (scratch, args, options) =>
  scratch.json(['diff', ...args], options).files.map(({ path }) => path);

function withMixedWork() {
  const scratch = scratchRepo();
  scratch.write({ 'src/a.ts': 'staged\n' });
  scratch.git('add', 'src/a.ts');
  scratch.write({ 'src/b.ts': 'unstaged\n', 'new/说明 one.md': 'untracked\n', 'new/empty': '' });
  return scratch;
}

describe('diff', () => {
  test('covers staged, unstaged and untracked work, as a patch that git applies', () => {
    const scratch = withMixedWork();
    scratch.write({ 'latin1.txt': Buffer.from('caf\xe9\r\n', 'latin1') });
    symlinkSync('src/a.ts', scratch.path('link'));
    const { stdout: patch } = scratch.pair(['diff'], { encoding: 'buffer' });
    expect(patch.toString()).toContain('说明 one.md');
    expect(filesIn(scratch, ['--staged'])).toEqual(['src/a.ts']);

    scratch.git('add', '-A');
    const tree = scratch.git('write-tree');
    scratch.git('reset', '-q', '--hard');
    scratch.write({ '../work.patch': patch });
    scratch.git('apply', '--index', '../work.patch');
    expect(scratch.git('write-tree')).toBe(tree);
  });

  test('shows a staged change that the working tree takes back', () => {
    const scratch = withMixedWork();
    scratch.write({ 'src/a.ts': 'a\n' });
    expect(scratch.json(['diff']).patch).toContain('+staged');
  });

  test('takes revisions, ranges, and literal paths from the current folder', () => {
    const scratch = scratchRepo({ 'src/i.ts': '1\n', 'src/[id].ts': '1\n', gone: '1\n' });
    scratch.git('mv', 'gone', 'moved');
    scratch.commit({ 'src/i.ts': '2\n' });
    scratch.write({ 'src/i.ts': '3\n', 'src/[id].ts': '3\n' });
    rmSync(scratch.path('moved'));

    expect(filesIn(scratch, ['HEAD~1..HEAD'])).toEqual(['moved', 'src/i.ts']);
    expect(filesIn(scratch, ['HEAD^!'])).toEqual(['moved', 'src/i.ts']);
    expect(scratch.json(['diff', 'HEAD~1', 'src/i.ts']).patch).toContain('-1\n+3');
    expect(filesIn(scratch, ['--rev', 'HEAD~1', 'gone'])).toEqual(['gone']);
    expect(filesIn(scratch, ['[id].ts'], { cwd: scratch.path('src') })).toEqual(['src/[id].ts']);
    expect(filesIn(scratch, ['moved'])).toEqual(['moved']);
    expect(scratch.pair(['diff', 'mian']).stderr).toContain('neither a revision nor a path');
  });

  test('refuses an option that poses as a revision', () => {
    const scratch = withMixedWork();
    for (const args of [['--rev=--output=README.md'], ['--', '--output=README.md']]) {
      expect(scratch.pair(['diff', ...args]).stderr).toContain('is not a revision');
    }
    expect(scratch.read('README.md')).toBe('readme\n');
  });

  test('gives a huge diff whole, or cut to bytes at the end of a line', () => {
    const scratch = scratchRepo();
    scratch.write({ big: `${'說'.repeat(100)}\n`.repeat(140_000) });
    expect(Buffer.byteLength(scratch.pair(['diff']).stdout)).toBeGreaterThan(42e6);

    const { patch, isCut, files } = scratch.json(['diff', '--max-bytes', '1000']);
    expect(Buffer.byteLength(patch)).toBeLessThanOrEqual(1000);
    expect([patch.slice(-2), isCut, files[0].added]).toEqual(['說\n', true, 140_000]);
  });

  test('only names a file of 3 GB, tracked or not, in a patch that git refuses', () => {
    const scratch = scratchRepo();
    const many = Array.from({ length: 60 }, (_, at) => [`many/${at}`, 'new\n']);
    scratch.write({ 'src/a.ts': 'changed\n', 'src/[a].ts': '', ...Object.fromEntries(many) });
    for (const path of ['src/[a].ts', 'src/b.ts']) truncateSync(scratch.path(path), 3 * 2 ** 30);
    const { patch, files } = scratch.json(['diff']);
    expect(files).toHaveLength(63);
    expect(patch).toContain('Binary files /dev/null and b/src/[a].ts differ');
    expect(patch).toContain('Binary files a/src/b.ts and b/src/b.ts differ');
    expect(patch).toContain('+changed');
    expect(filesIn(scratch, ['src'])).toEqual(['src/b.ts', 'src/[a].ts', 'src/a.ts']);
    expect(filesIn(scratch, ['HEAD', 'src/[a].ts'])).toEqual(['src/[a].ts']);

    scratch.write({ '../work.patch': patch });
    expect(() => scratch.git('apply', '--cached', '../work.patch')).toThrow('binary patch');
  });

  test("is not changed by the user's diff settings", () => {
    const scratch = withMixedWork();
    const plain = scratch.pair(['diff']).stdout;
    scratch.git('config', 'color.ui', 'always');
    scratch.git('config', 'diff.noprefix', 'true');
    scratch.git('config', 'diff.external', 'false');
    scratch.git('config', 'status.showUntrackedFiles', 'no');
    expect(scratch.pair(['diff']).stdout).toBe(plain);
  });
});

test('reading creates nothing, and leaves the index alone', () => {
  const scratch = withMixedWork();
  utimesSync(scratch.path('README.md'), 1, 1);
  const index = () => [
    readFileSync(scratch.path('.git/index')),
    statSync(scratch.path('.git/index')).ino,
  ];
  const objects = () => scratch.git('count-objects');
  const before = [index(), objects()];

  for (const command of ['status', 'diff', 'board']) scratch.json([command, '--agent', 'a']);
  expect([index(), objects()]).toEqual(before);
  for (const path of ['.pair', '.gitignore', '.git/pair']) {
    expect(existsSync(scratch.path(path)), path).toBe(false);
  }
});

test('a repository with no commit', () => {
  const scratch = scratchRepo(null);
  scratch.write({ staged: '1\n', loose: '2\n' });
  expect(filesIn(scratch, [])).toEqual(['loose', 'staged']);
  scratch.git('add', 'staged');
  expect(filesIn(scratch, [])).toEqual(['loose', 'staged']);
  expect(filesIn(scratch, ['--staged'])).toEqual(['staged']);
  expect(scratch.pair([]).stdout).toContain('On main, no commits yet');
});

test('a detached HEAD, a rename and a conflict', () => {
  const scratch = scratchRepo();
  scratch.git('switch', '-qc', 'side');
  scratch.commit({ 'src/a.ts': 'side\n' });
  scratch.git('switch', '-q', '--detach', 'main');
  scratch.commit({ 'src/a.ts': 'ours\n' });
  expect(() => scratch.git('merge', 'side')).toThrow();
  scratch.git('mv', 'README.md', 'READ ME.md');

  expect(scratch.pair(['status']).stdout).toMatch(/^Detached at [0-9a-f]{7}, merge in progress\./);
  expect(scratch.json(['status']).changes).toMatchObject([
    { path: 'READ ME.md', from: 'README.md', code: 'R.' },
    { path: 'src/a.ts', isConflicted: true },
  ]);
  expect(scratch.json(['diff']).patch).toContain('+<<<<<<<');
});

test('a linked worktree and a submodule each have their own claims and changes', () => {
  const scratch = scratchRepo();
  const library = scratchRepo({ 'lib.ts': '1\n' });
  scratch.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'sub');
  scratch.commit({});
  scratch.git('worktree', 'add', '-q', '../linked');
  scratch.write({ 'sub/lib.ts': '2\n', 'sub/new.ts': '\n', '../linked/new.ts': '\n' });

  expect(scratch.json(['status']).changes).toMatchObject([{ path: 'sub', isSubmodule: true }]);
  expect(filesIn(scratch, [], { cwd: scratch.path('sub') })).toEqual(['lib.ts', 'new.ts']);
  expect(filesIn(scratch, ['--repo', '../linked'])).toEqual(['new.ts']);
  scratch.json(['claim', 'src', '--agent', 'a']);
  scratch.json(['claim', 'src', '--agent', 'b'], { cwd: join(scratch.base, 'linked') });
});

test('the status reply stays small', () => {
  const scratch = scratchRepo();
  const names = (prefix, count) =>
    Array.from({ length: count }, (_, at) => `${prefix}-文件-${at}.ts`);
  const work = (agent) => {
    scratch.json([
      'claim',
      ...names(`src/${agent}`, 50),
      '--note',
      '说'.repeat(500),
      '--agent',
      agent,
    ]);
    scratch.json(['say', '说'.repeat(2000), '--agent', agent]);
  };
  const size = () => Buffer.byteLength(scratch.pair(['status']).stdout);
  scratch.write(Object.fromEntries(names('changed', 300).map((name) => [name, ''])));

  for (const agent of ['claude', 'codex']) work(agent);
  expect(size()).toBeLessThanOrEqual(1200);
  for (let agent = 0; agent < 16; agent++) work(`agent-${agent}`);
  expect(size()).toBeLessThanOrEqual(4000);
  expect(scratch.pair(['status']).stdout).toContain('more (pair status --json)');
});

test.skipIf(process.platform === 'win32')('a git that is too old is named as the cause', () => {
  const scratch = scratchRepo();
  const bin = join(scratch.base, 'bin');
  mkdirSync(bin);
  // Git 2.34 answers so to an option of 2.36.
  const oldGit = [
    '#!/bin/sh',
    'case "$*" in *--batch-command*) echo "error: unknown option" >&2; exit 129;; esac',
    `PATH='${scratch.env.PATH}' exec git "$@"`,
  ];
  writeFileSync(join(bin, 'git'), oldGit.join('\n'), { mode: 0o755 });
  scratch.write({ 'src/a.ts': 'changed\n' });
  const { stderr } = scratch.pair(['who'], { env: { PATH: `${bin}:${scratch.env.PATH}` } });
  expect(stderr).toBe('git failed: unknown option. Pair needs git 2.36 or later.\n');
});
