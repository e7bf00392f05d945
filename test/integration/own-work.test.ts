import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { whoIsCommitting } from '../../src/core/journal/committing';
import { JOURNAL_LIMITS } from '../../src/core/journal/records';
import { reportWindow } from '../../src/core/state/windows';
import { mcpAgent } from '../support/fixtures';
import { journalRepo, performAsPerson, sharedFile, TEN_LINES } from '../support/journal';

const ANNS = TEN_LINES.replace('line 2', 'alpha 2');
const BOBS = TEN_LINES.replace('line 3', 'beta 3');
const BOTH = ANNS.replace('line 3', 'beta 3');

const as = (repo, agent, ...args) => repo.pair(['--agent', agent, ...args]);
const blob = (repo, name) =>
  execFileSync('git', ['cat-file', 'blob', name], { cwd: repo.root, env: repo.env });

function commitAs(repo, agent, ...paths) {
  const result = as(repo, agent, 'commit', '-m', `by ${agent}`, ...paths);
  expect(result).toMatchObject({ status: 0, stderr: '' });
  return result.stdout;
}

function addHook(repo, name, script) {
  repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(repo.path('.git/hooks', name), 0o755);
}

describe('commit', () => {
  test("takes only the caller's lines, and leaves the index right", async () => {
    const repo = await sharedFile();
    await repo.edit('beta', { 'staged.txt': 'staged\n' });
    repo.git('add', 'staged.txt');
    expect(commitAs(repo, 'alpha')).toMatch(/^Committed \w{7}: by alpha\n {2}a.txt \+1 -1\n$/);
    expect(repo.git('show', 'HEAD:a.txt')).toBe(ANNS);
    expect(repo.read('a.txt')).toBe(BOTH);
    expect(repo.git('status', '--porcelain')).toBe(' M a.txt\nA  staged.txt\n');
    expect(repo.shares()).toEqual({ 'a.txt': 'beta +1 -1', 'staged.txt': 'beta +1 -0' });
    expect(repo.pair(['board']).stdout).toContain('by alpha');
    expect(as(repo, 'alpha', 'commit', '-m', 'again').stderr).toContain('Nothing to commit');
  });

  test("keeps a peer's staged lines in the same file, and drops the caller's stale ones", async () => {
    const repo = await sharedFile();
    await repo.replace('alpha', 'a.txt', 'line 8\n', 'line 8\ndraft\n');
    repo.git('add', 'a.txt');
    await repo.replace('alpha', 'a.txt', 'draft', 'final');
    commitAs(repo, 'alpha');
    expect(repo.git('show', ':a.txt')).toBe(repo.read('a.txt'));
    expect(repo.git('show', 'HEAD:a.txt')).not.toContain('beta');
  });

  test('two at once both land, one of them through the tool', async () => {
    const repo = await sharedFile();
    addHook(repo, 'pre-commit', 'sleep 0.2');
    const beta = await mcpAgent(repo, { agent: 'beta' });
    const [cli, tool] = await Promise.all([
      repo.start(['--agent', 'alpha', 'commit', '-m', 'alpha']).done,
      beta.call('commit', { message: 'beta' }),
    ]);
    expect([cli.status, tool.isError]).toEqual([0, false]);
    expect(repo.git('show', 'HEAD:a.txt')).toBe(BOTH);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('is rebuilt on a plain commit that lands meanwhile', async () => {
    const repo = await sharedFile();
    const other = 'unset GIT_INDEX_FILE; echo x > x; git add x; git commit -qnm plain x';
    addHook(repo, 'pre-commit', `test -f x || { ${other}; }`);
    commitAs(repo, 'alpha');
    expect(repo.git('log', '--format=%s')).toBe('by alpha\nplain\ncommit\n');
    expect(repo.git('ls-tree', '--name-only', 'HEAD')).toBe('a.txt\nx\n');
  });

  test('is refused during a merge', async () => {
    const repo = await sharedFile();
    repo.write({ '.git/MERGE_HEAD': repo.git('rev-parse', 'HEAD') });
    expect(as(repo, 'alpha', 'commit', '-m', 'x').stderr).toContain('a merge is in progress');
  });

  test('works before the first commit, and in a linked worktree', async () => {
    const repo = journalRepo(null);
    await repo.edit('alpha', { 'a.txt': 'a\n' });
    await repo.edit('beta', { 'b.txt': 'b\n' });
    commitAs(repo, 'alpha');
    expect(repo.git('status', '--porcelain')).toBe('?? b.txt\n');

    repo.git('worktree', 'add', '-q', '../linked');
    const linked = (...args) => repo.pair(args, { cwd: join(repo.base, 'linked') });
    linked('--agent', 'gamma', 'claim', 'a.txt');
    repo.write({ '../linked/a.txt': 'linked\n' });
    expect(linked('--agent', 'gamma', 'commit', '-m', 'x').status).toBe(0);
    expect([repo.git('show', 'linked:a.txt'), repo.read('a.txt')]).toEqual(['linked\n', 'a\n']);
  });

  test('signs when git would', async () => {
    const repo = await sharedFile();
    const signer = join(repo.home, 'signer');
    const signature = '-----BEGIN PGP SIGNATURE-----\\nsigned\\n-----END PGP SIGNATURE-----\\n';
    const script = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`;
    repo.write({ '../home/signer': `#!/bin/sh\n${script}\n` });
    chmodSync(signer, 0o755);
    repo.git('config', 'gpg.program', signer);
    repo.git('config', 'commit.gpgSign', 'true');
    commitAs(repo, 'alpha');
    expect(repo.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig -----BEGIN');
  });

  test("respects another's claim, except for lines from before it", async () => {
    const repo = await sharedFile();
    as(repo, 'gamma', 'claim', 'a.txt');
    commitAs(repo, 'alpha');
    await repo.replace('beta', 'a.txt', 'line 9', 'beta 9');
    for (const command of [['commit', '-m', 'x'], ['undo']]) {
      expect(as(repo, 'beta', ...command).stderr).toContain('gamma claimed it');
    }
  });

  test("only the person acts on another's lines, or assigns unknown ones", async () => {
    const repo = await sharedFile();
    repo.write({ 'new.txt': 'new\n' });
    expect(as(repo, 'beta', 'commit', '-m', 'x', '--by', 'alpha').stderr).toContain(
      'Only the person',
    );
    await performAsPerson(repo, 'assign', { to: 'alpha' });
    await performAsPerson(repo, 'commit', { message: 'x', by: 'alpha' });
    await performAsPerson(repo, 'undo', { by: 'beta' });
    expect([repo.git('status', '--porcelain'), repo.read('a.txt')]).toEqual(['', ANNS]);
  });

  test("leaves a file with the person's unsaved edits unwritten, but commits from it", async () => {
    const repo = await sharedFile();
    await reportWindow(repo.scope, 'window', ['a.txt']);
    expect(as(repo, 'alpha', 'undo').stderr).toContain('unsaved edits in a.txt');
    commitAs(repo, 'alpha');
  });

  test('follows attributes that were set after the file was first recorded', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'new.txt': 'one\r\n' });
    await repo.edit('beta', { '.gitattributes': '* text=auto\n' });
    commitAs(repo, 'alpha');
    expect(repo.git('show', 'HEAD:new.txt')).toBe('one\n');
  });

  test('holds a new file as its author wrote it, and says that another has overwritten it', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'new.txt': 'alpha\n' });
    await repo.edit('beta', { 'new.txt': 'beta\n' });
    expect(as(repo, 'alpha', 'commit', '-m', 'x').stdout).toContain(
      'since changed some of these lines in new.txt',
    );
    expect(repo.git('show', 'HEAD:new.txt')).toBe('alpha\n');
    expect(repo.shares()).toEqual({ 'new.txt': 'beta +1 -1' });
  });
});

describe("commit's hooks", () => {
  test("see the caller's lines staged, with git as it normally is, and can edit the message", async () => {
    const repo = await sharedFile();
    addHook(repo, 'pre-commit', "git diff --cached -- '*.txt' > .git/seen");
    addHook(repo, 'commit-msg', 'echo trailer >> "$1"');
    addHook(repo, 'post-commit', 'git log -1 --format=%B > .git/after');
    commitAs(repo, 'alpha');
    expect(repo.read('.git/seen').match(/^\+\w.*/gm)).toEqual(['+alpha 2']);
    expect(repo.read('.git/after')).toContain('trailer');
  });

  test('show as running', async () => {
    const repo = await sharedFile();
    addHook(repo, 'pre-commit', 'while test -f .git/hold; do sleep 0.02; done');
    repo.write({ '.git/hold': '' });
    const { done } = repo.start(['--agent', 'alpha', 'commit', '-m', 'x']);
    await expect.poll(() => whoIsCommitting(repo.scope.repo)).toBe('alpha');
    rmSync(repo.path('.git/hold'));
    await done;
    expect(whoIsCommitting(repo.scope.repo)).toBeUndefined();
  });

  test("cannot add a peer's lines", async () => {
    const repo = await sharedFile();
    addHook(repo, 'pre-commit', 'git add -A');
    const { stderr } = as(repo, 'alpha', 'commit', '-m', 'x');
    expect(stderr).toContain('the pre-commit hook staged changes by beta in a.txt');
    expect(repo.git('rev-list', '--count', 'HEAD')).toBe('1\n');
  });

  test('may hide unstaged lines, format and stage, as lint-staged does', async () => {
    const repo = await sharedFile();
    const format = "sed 's/alpha 2/alpha  2;/' a.txt > t && mv t a.txt";
    const steps = ['cp a.txt .git/all', 'git checkout -- a.txt', format, 'git add a.txt'];
    addHook(repo, 'pre-commit', [...steps, 'cp .git/all a.txt', format].join('\n'));
    commitAs(repo, 'alpha');
    expect(repo.git('show', 'HEAD:a.txt')).toBe(ANNS.replace('alpha 2', 'alpha  2;'));
    expect(repo.shares()).toEqual({ 'a.txt': 'beta +1 -1' });
  });

  test('that fail and discard work have it put back', async () => {
    const repo = await sharedFile();
    await repo.edit('beta', { 'new.txt': 'new\n' });
    addHook(repo, 'pre-commit', 'git reset -q --hard; rm new.txt; echo lint failed; exit 1');
    const { status, stderr } = as(repo, 'alpha', 'commit', '-m', 'x');
    expect(status).toBe(1);
    expect(stderr).toMatch(/Pair put it back.*pre-commit hook failed.*lint failed/s);
    expect(repo.read('a.txt')).toBe(BOTH);
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1, beta +1 -1', 'new.txt': 'beta +1 -0' });
  });
});

describe('forms of a file', () => {
  const latin1 = (text) => Buffer.from(text, 'latin1');
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const same = (text) => text;
  const reverse = 'tr a-z n-za-m';
  const rot13 = (text) =>
    text.replace(/[a-z]/g, (letter) =>
      String.fromCharCode(97 + ((letter.charCodeAt(0) - 84) % 26)),
    );

  test.each([
    { form: 'CRLF', saved: crlf },
    { form: 'autocrlf', saved: crlf, stored: same, config: { 'core.autocrlf': 'true' } },
    { form: 'eol=crlf', saved: crlf, stored: same, attributes: '*.txt eol=crlf' },
    { form: 'a BOM', saved: (text) => `\xef\xbb\xbf${text}` },
    { form: 'Latin-1', saved: (text) => text.replaceAll('e', '\xe9') },
    { form: 'no final newline', saved: (text) => text.trimEnd() },
    {
      form: 'a filter',
      saved: same,
      stored: rot13,
      attributes: '*.txt filter=rot',
      config: { 'filter.rot.clean': reverse, 'filter.rot.smudge': reverse },
    },
  ])('$form', async ({ saved, stored = saved, config = {}, attributes = '' }) => {
    const repo = journalRepo({ '.gitattributes': attributes });
    for (const setting of Object.entries(config)) repo.git('config', ...setting);
    repo.commit({ 'a.txt': latin1(saved('one\ntwo\nthree\n')) });
    await repo.edit('alpha', { 'a.txt': latin1(saved('one\nann\nthree\n')) });
    await repo.edit('beta', { 'a.txt': latin1(saved('one\nann\nbee\nlast\n')) });
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1, beta +2 -1' });

    await performAsPerson(repo, 'undo', { by: 'alpha' });
    expect(readFileSync(repo.path('a.txt'))).toEqual(latin1(saved('one\ntwo\nbee\nlast\n')));
    await performAsPerson(repo, 'restore', { paths: ['a.txt'] });
    await performAsPerson(repo, 'commit', { message: 'x', by: 'alpha' });
    expect(blob(repo, 'HEAD:a.txt')).toEqual(latin1(stored('one\nann\nthree\n')));
    await performAsPerson(repo, 'commit', { message: 'x', by: 'beta' });
    expect([repo.git('status', '--porcelain'), repo.shares()]).toEqual(['', {}]);
  });

  test('binaries, renames, modes and links', async () => {
    const repo = journalRepo({ 'a.bin': '\0a', old: 'old\n', run: 'run\n' });
    await repo.shell('alpha', () => {
      repo.write({ 'a.bin': '\0b' });
      renameSync(repo.path('old'), repo.path('new'));
      chmodSync(repo.path('run'), 0o755);
      symlinkSync('run', repo.path('link'));
    });
    await repo.edit('beta', { run: 'run\nbob\n' });
    const status = repo.git('status', '--porcelain');
    expect(as(repo, 'alpha', 'undo').stdout).toContain('only inferred');
    as(repo, 'alpha', 'undo', '.');
    expect(repo.git('diff', '--summary', '--numstat')).toBe('1\t0\trun\n');
    expect(existsSync(repo.path('new'))).toBe(false);
    as(repo, 'alpha', 'restore', '.');
    expect([repo.git('status', '--porcelain'), readlinkSync(repo.path('link'))]).toEqual([
      status,
      'run',
    ]);
    expect(commitAs(repo, 'alpha')).toContain('(inferred)');
    expect(repo.git('diff', 'HEAD', '--summary', '--numstat')).toBe('1\t0\trun\n');
    expect(repo.git('status', '--porcelain')).toBe(' M run\n');
  });

  test('an undo brings back a tracked link, and a deleted binary from git', async () => {
    const repo = journalRepo({ 'a.bin': '\0a' });
    symlinkSync('a.bin', repo.path('link'));
    repo.commit({});
    await repo.shell('alpha', () => repo.git('rm', '-q', 'a.bin', 'link'));
    expect(as(repo, 'alpha', 'undo', '.').status).toBe(0);
    expect([repo.git('status', '--porcelain'), repo.shares()]).toEqual(['', {}]);
  });

  test('a file over the limit is owned and committed, but never undone', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { big: 'x'.repeat(JOURNAL_LIMITS.fileBytes + 1) });
    expect(as(repo, 'alpha', 'undo').stdout).toContain('Too large to record');
    commitAs(repo, 'alpha');
    await repo.shell('beta', () => repo.write({ big: repo.read('big') }));
    expect([repo.git('status', '--porcelain'), repo.shares()]).toEqual(['', {}]);
  });
});

describe('undo and restore', () => {
  test("undo keeps others' lines, brings back a replaced one, and unstages", async () => {
    const repo = await sharedFile();
    await repo.replace('beta', 'a.txt', 'alpha 2', 'beta 2');
    await repo.edit('beta', { 'deep/new.txt': 'new\n' });
    repo.git('add', '-A');
    expect(as(repo, 'beta', 'undo').status).toBe(0);
    expect([repo.read('a.txt'), repo.git('show', ':a.txt')]).toEqual([ANNS, ANNS]);
    expect(repo.git('status', '--porcelain')).toBe('M  a.txt\n');
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1' });
  });

  test('restore merges lost lines with what came after, and can be reversed', async () => {
    const repo = journalRepo();
    await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
    const overwritten = TEN_LINES.replace('line 2', 'beta 2').replace('line 8', 'beta 8');
    await repo.shell('beta', () => repo.write({ 'a.txt': overwritten }));
    await repo.replace('gamma', 'a.txt', 'line 3', 'gamma 3');
    const before = repo.read('a.txt');
    expect(repo.pair(['restore', 'a.txt']).stdout).toContain('a.txt from version 1');
    expect(repo.read('a.txt')).toBe(before.replace('beta 2', 'alpha 2'));
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1, beta +1 -1, gamma +1 -1' });
    expect(repo.pair(['restore', 'a.txt']).stdout).toContain('Nothing to restore');
    repo.pair(['restore', 'a.txt', '--version', '3']);
    expect(repo.read('a.txt')).toBe(before);
    repo.pair(['restore', 'a.txt', '--version', '1']);
    expect(repo.read('a.txt')).toBe(ANNS);
  });

  test('restore brings back a deleted folder, though not under a claim', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'src/a': 'a\n', 'src/b/c': 'c\n' });
    await repo.shell('beta', () => rmSync(repo.path('src'), { recursive: true }));
    as(repo, 'gamma', 'claim', 'src/a');
    expect(as(repo, 'alpha', 'restore', 'src').stderr).toContain('gamma claimed it');
    expect(as(repo, 'gamma', 'restore', 'src').stdout).toContain('Restored 2 files');
    expect(repo.shares()).toEqual({ 'src/a': 'alpha +1 -0', 'src/b/c': 'alpha +1 -0' });
  });

  test('restore writes nothing into .git, an ignored path or through a link', async () => {
    const repo = journalRepo();
    await repo.edit('alpha', { 'x.log': 'x\n', 'dir/hook': 'x\n' });
    await repo.shell('beta', () => repo.git('clean', '-fdq'));
    repo.write({ '.gitignore': '*.log\n' });
    symlinkSync('.git/hooks', repo.path('dir'));
    for (const path of ['x.log', '.git/config', 'dir/hook', '.']) {
      expect(repo.pair(['restore', path]).status).toBe(1);
    }
    expect(['x.log', 'dir/hook'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
  });
});

describe('reading', () => {
  test("diff gives one author's lines as a patch that git applies", async () => {
    const repo = await sharedFile();
    await repo.edit('beta', { 'new "é" file': 'no newline' });
    const patch = as(repo, 'beta', 'diff', '--mine').stdout;
    expect(repo.pair(['diff', '--by', 'beta']).stdout).toBe(patch);
    expect(repo.pair(['diff', '--by', 'beta', 'HEAD']).status).toBe(2);
    repo.write({ '../patch': patch });
    repo.git('apply', '--cached', '../patch');
    expect(repo.git('show', ':a.txt', ':new "é" file')).toBe(`${BOBS}no newline`);
  });

  test('who and history name the authors', async () => {
    const repo = await sharedFile();
    await repo.replace('beta', 'a.txt', 'alpha 2', 'beta 2');
    expect(repo.pair(['who', 'a.txt']).stdout).toMatch(/^a.txt: beta \+2 -2\n {2}2-3 +beta/);
    expect(repo.pair(['history']).stdout).toMatch(/version 3.*beta.*replaced 1 line by alpha\n/);
  });

  test('creates nothing in a checkout without Pair', () => {
    const repo = journalRepo();
    repo.write({ 'a.txt': ANNS });
    expect(repo.pair(['who', 'a.txt']).stdout).toContain('unknown +1 -1');
    expect(repo.pair(['diff', '--by', 'unknown']).stdout).toContain('+alpha 2');
    expect(repo.pair(['history']).status).toBe(0);
    expect(['.pair', '.git/pair'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
  });

  test('answers where the git folder is read-only, and a writer says what to do', async () => {
    const repo = await sharedFile();
    as(repo, 'alpha', 'claim', 'new.txt');
    repo.write({ 'new.txt': 'new\n' });
    // Permissions do not bind root, so the failure is put where the lock is opened.
    repo.write({
      '../read-only.cjs': `const fs = require('fs'), open = fs.openSync;
        fs.openSync = (path, flags) => {
          if (flags !== 'wx' || !path.includes('.git')) return open(path, flags);
          throw Object.assign(new Error('read-only'), { code: 'EROFS', path });
        };`,
    });
    const env = { NODE_OPTIONS: `--require ${join(repo.base, 'read-only.cjs')}` };
    const sandboxed = (...args) => repo.pair(['--agent', 'alpha', ...args], { env });
    expect(sandboxed('diff', '--mine').stdout).toMatch(/\+alpha 2.*\+new/s);
    expect(sandboxed('commit', '-m', 'x').stderr).toMatch(/read-only.*pair_commit/);
  });
});

describe('claims as evidence', () => {
  test('only what changed during a claim is its holder’s, though nothing recorded it', () => {
    const repo = journalRepo();
    const change = (from, to) => repo.write({ 'a.txt': repo.read('a.txt').replace(from, to) });
    change('line 1', 'before');
    for (const [agent, line] of [
      ['alpha', 'line 3'],
      ['beta', 'line 5'],
    ]) {
      as(repo, agent, 'claim', 'a.txt');
      change(line, agent);
      as(repo, agent, 'release');
    }
    repo.pair(['board']);
    change('line 7', 'after');
    const { lines } = repo.json(['who', 'a.txt']);
    expect(lines.map(({ author }) => author)).toEqual([undefined, 'alpha', 'beta', undefined]);
  });

  test('a claim on a folder covers its new and deleted files', () => {
    const repo = journalRepo({ 'src/a': 'a\n', 'src/b': 'b\n' });
    repo.write({ 'src/a': 'a\nbefore\n' });
    as(repo, 'alpha', 'claim', 'src');
    repo.write({ 'src/a': 'a\nbefore\nann\n', 'src/new': 'new\n' });
    rmSync(repo.path('src/b'));
    as(repo, 'alpha', 'release');
    commitAs(repo, 'alpha');
    expect(repo.git('show', 'HEAD:src/a')).toBe('a\nann\n');
    expect(repo.git('status', '--porcelain')).toBe(' M src/a\n');
  });

  test('so does a claim of pair 0.1', () => {
    const repo = journalRepo();
    const claims = [{ agent: 'old', paths: ['a.txt'], note: '', ts: new Date().toISOString() }];
    repo.write({ '.pair/claims.json': JSON.stringify({ claims }), 'a.txt': ANNS });
    expect(repo.json(['who', 'a.txt']).lines).toMatchObject([
      { author: 'old', evidence: 'inferred' },
    ]);
  });
});

describe('check', () => {
  const check = (repo, agent, ...command) =>
    repo.pair(['--agent', agent, 'check', '--', ...command], { env: { TMPDIR: repo.base } });

  test("runs on HEAD plus the caller's lines, and cannot harm the checkout", async () => {
    const repo = await sharedFile();
    await repo.edit('alpha', { 'new.txt': 'new\n' });
    expect(check(repo, 'alpha', 'cat', 'a.txt', 'new.txt').stdout).toContain(`${ANNS}new\nPassed`);
    const harm = `git stash -q; rm -rf ${repo.path('a.txt')}; touch junk; exit 3`;
    expect(check(repo, 'alpha', harm).status).toBe(3);
    expect([repo.read('a.txt'), repo.git('stash', 'list')]).toEqual([BOTH, '']);
    as(repo, 'alpha', 'undo', 'new.txt');
    expect(check(repo, 'alpha', 'ls').stdout).toMatch(/^a.txt\nPassed/);
  });

  test('has the submodules that HEAD names', () => {
    const repo = journalRepo();
    repo.git('clone', '-q', '.', '../library');
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../library');
    repo.commit({});
    repo.write({ 'library/a.txt': 'half finished' });
    expect(check(repo, 'alpha', 'cat', 'library/a.txt').stdout).toContain(TEN_LINES);
  });

  test("in a workspace, loads the copy's packages and fresh dependencies", async () => {
    const repo = journalRepo({
      '.gitignore': 'node_modules\n',
      'pnpm-lock.yaml': '1\n',
      'packages/lib/index.js': "module.exports = 'lib';\n",
      'packages/app/index.js': "console.log(require('lib'), require('dep'));\n",
    });
    const dep = 'node_modules/.pnpm/dep@1/node_modules/dep';
    repo.write({ [`${dep}/index.js`]: 'module.exports = 1;' });
    mkdirSync(repo.path('packages/app/node_modules'));
    symlinkSync('../../lib', repo.path('packages/app/node_modules/lib'));
    symlinkSync(repo.path(dep), repo.path('packages/app/node_modules/dep'));
    await repo.edit('beta', { 'packages/lib/index.js': 'half finished (' });

    const run = () => check(repo, 'alpha', process.execPath, 'packages/app/index.js').stdout;
    expect(run()).toMatch(/^lib 1\n/);
    check(repo, 'alpha', 'rm -rf packages/app/node_modules/dep/* node_modules');
    expect(repo.read(`${dep}/index.js`)).toContain('1');
    repo.write({ [`${dep}/index.js`]: 'module.exports = 2;', 'pnpm-lock.yaml': '2\n' });
    expect(run()).toMatch(/^lib 2\n/);
  });
});

test('a commit of many files, which git stores as one pack, has the bytes of each', async () => {
  const repo = journalRepo();
  const contents = ['', 'same\n', '\0binary\n', 'no newline', 'blob\nmark :1\ndata 3\n'];
  const files = Array.from({ length: 300 }, (_, at) => [
    `many/${at}`,
    contents[at] ?? `${at % 150}\n`,
  ]);
  await repo.edit('alpha', Object.fromEntries(files));
  commitAs(repo, 'alpha');
  expect(repo.git('count-objects', '-v')).toContain('packs: 1');
  expect(repo.git('status', '--porcelain') + repo.git('fsck')).toBe('');
  expect(contents.map((_, at) => String(blob(repo, `HEAD:many/${at}`)))).toEqual(contents);
});
