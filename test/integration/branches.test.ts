import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pullRequestPage } from '../../src/core/work/branches/publish';
import { asPerson, HookedAgent, SOURCE, suggested } from '../support/guarded';
import { agentsWithUpstream, changedLines, done, refused } from '../support/upstream';

const FILES = {
  'a.js': SOURCE,
  'CHANGES.md': '# Changes\n\n- first\n',
  '.gitignore': 'node_modules/\n',
};
const diffOf = (scratch, branch, base = 'origin/main') =>
  changedLines(scratch, `${base}...${branch}`);

async function onBranches(files = FILES) {
  const team = await agentsWithUpstream(files);
  await done(team.a, 'switch', { branch: 'x' });
  await done(team.b, 'switch', { branch: 'y' });
  return team;
}

test('two agents in one file each get a branch of their own lines, and HEAD stays', async () => {
  const { scratch, a, b } = await onBranches();
  const head = scratch.git('rev-parse', 'HEAD');
  await a.edit('CHANGES.md', '- first\n', '- first\n- from a\n');
  await b.edit('CHANGES.md', '- from a\n', '- from a\n- from b\n');
  const reply = await done(b, 'commit', { message: 'b' });
  await done(a, 'commit', { message: 'a' });

  expect(reply).toMatch(/^Committed \w{7} on y: b/);
  expect(reply).toContain('gh pr create --fill --head y --base main');
  expect((await b.shell(suggested(reply, 'git push'))).status).toBe(0);
  expect(diffOf(scratch, 'origin/y')).toEqual(['+- from b']);
  expect(diffOf(scratch, 'x')).toEqual(['+- from a']);
  expect(scratch.git('rev-parse', 'HEAD')).toBe(head);
  expect(changedLines(scratch)).toEqual(['+- from a', '+- from b']);
  expect(await refused(a, 'commit', { message: 'again' })).toContain('Nothing to commit');
  expect(await done(a, 'undo')).toMatch(/^Nothing was undone.\n.*committed to a branch/);
  expect(await done(a, 'branches')).toMatch(
    /x \(claude\): 1 commit, not pushed\n {2}y \(claude-2\): 1 commit, pushed/,
  );

  await b.edit('CHANGES.md', 'from b', 'from bee');
  expect(await done(b, 'diff', { mine: true })).toContain(' - first\n-- from b\n+- from bee');
  expect((await b.shell('pair check -- cat CHANGES.md')).output).toContain('- first\n- from bee\n');
  const amended = await done(b, 'commit', { amend: true });
  expect((await b.shell(suggested(amended, 'git push --force-with-lease'))).status).toBe(0);
  expect(scratch.git('log', '--format=%s', 'main..origin/y')).toBe('b\n');
  expect(diffOf(scratch, 'origin/y')).toEqual(['+- from bee']);
});

test('a discard leaves the branch whole, and its author can still delete from it', async () => {
  const { scratch, a } = await onBranches();
  await a.edit('a.js', 'return 1', 'return 11');
  await a.write('new.js', 'fresh\n');
  await done(a, 'commit', { message: 'one' });
  scratch.git('restore', 'a.js');
  await a.shell('rm new.js');
  await a.edit('a.js', 'return 2', 'return 22');
  await done(a, 'commit', { message: 'two' });
  expect(diffOf(scratch, 'x')).toEqual([
    '-  return 1;',
    '+  return 11;',
    '-  return 2;',
    '+  return 22;',
  ]);

  await done(a, 'switch', { branch: 'x' });
  expect(scratch.read('a.js')).toBe(scratch.git('show', 'x:a.js'));
  await a.edit('a.js', 'return 11', 'return 1');
  await a.edit('a.js', 'return 22', 'return 2');
  await done(a, 'commit', { message: 'three' });
  expect(diffOf(scratch, 'x')).toEqual([]);
});

test.each([
  ['its text', (b) => b.edit('lib.js', 'return 5;', 'return 5 + 1;')],
  ['a name', (b) => b.write('use.js', 'console.log(helper());\n')],
])('work that depends on %s stacks, and follows an amend and a merge', async (_kind, edit) => {
  const { scratch, a, b, upstream } = await onBranches();
  await a.write('lib.js', 'function helper() {\n  return 5;\n}\n');
  await done(a, 'commit', { message: 'helper' });
  await a.stop();
  await edit(b);
  const reply = await done(b, 'commit', { message: 'use' });
  expect(reply).toContain('y is now stacked on it');
  expect(reply).toContain('--head y --base x');
  const own = diffOf(scratch, 'y', 'x');

  await a.prompt();
  await a.edit('a.js', 'return 1', 'return 11');
  expect(await done(a, 'commit', { amend: true })).toContain('Moved along on top of it: y');
  expect(scratch.git('rev-parse', 'y~')).toBe(scratch.git('rev-parse', 'x'));
  expect(await refused(a, 'park')).toContain('pair park y');

  scratch.git('push', '-q', 'origin', 'x', 'y');
  upstream.merge('x');
  expect(await done(a, 'pull')).toContain('x was merged');
  expect(scratch.git('rev-parse', 'y~')).toBe(scratch.git('rev-parse', 'origin/main'));
  expect(diffOf(scratch, 'y')).toEqual(own);
  expect(await refused(a, 'commit', { message: 'late' })).toContain('x was merged');
});

test('a name still counts after its branch was parked and brought back', async () => {
  const { a, b } = await onBranches();
  await a.write('lib.js', 'function helper() {}\n');
  await done(a, 'commit', { message: 'helper' });
  await done(a, 'park');
  await b.write('use.js', 'helper();\n');
  await done(a, 'switch', { branch: 'x' });
  expect(await refused(a, 'park')).toContain('uses helper');
  expect(await done(b, 'commit', { message: 'use' })).toContain('stacked');
});

test('a commit to HEAD stops at a change that only a branch has', async () => {
  const { scratch, a, b } = await onBranches();
  await a.write('lib.js', 'function helper() {}\n');
  await done(a, 'commit', { message: 'helper' });
  await done(b, 'switch', { branch: 'main' });
  await b.write('use.js', 'helper();\n');
  expect(await refused(b, 'commit', { message: 'use' })).toMatch(
    /on the branch x.*pair switch <new branch>/s,
  );

  scratch.git('branch', '-qD', 'x');
  await done(a, 'switch', { branch: 'main' });
  await done(a, 'commit', { message: 'helper after all' });
  await done(b, 'commit', { message: 'use' });
  expect(scratch.git('status', '--porcelain')).toBe('');
});

test("a branch leaves out a peer's unpushed commits until it needs one", async () => {
  const { scratch, a, b } = await agentsWithUpstream(FILES);
  await a.write('lib.js', 'function helper() {}\n');
  await done(a, 'commit', { message: 'needed' });
  await a.write('other.js', 'other\n');
  await done(a, 'commit', { message: 'not needed' });
  expect(await done(b, 'switch', { branch: 'y' })).toContain("without HEAD's unpushed commits");
  await b.edit('a.js', 'return 1', 'return 11');
  await done(b, 'commit', { message: 'alone' });
  expect(scratch.git('log', '--format=%s', 'origin/main..y')).toBe('alone\n');

  await b.edit('a.js', 'return 2', 'return helper()');
  expect(await done(b, 'commit', { message: 'uses' })).toContain('That commit is not pushed');
  expect(scratch.git('log', '--format=%s', 'origin/main..y')).toBe('uses\nalone\nneeded\n');
});

test('an agent that committed before it switched moves its commits over, beside a peer', async () => {
  const { scratch, a, b } = await agentsWithUpstream(FILES);
  await b.write('peer.js', 'peer\n');
  await done(b, 'commit', { message: 'of the peer' });
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  await a.write('new.js', 'new\n');
  await done(a, 'commit', { message: 'two' });
  await b.edit('a.js', 'return 2', 'return 22');

  const [, command] = /from HEAD to it: (.*)/.exec(await done(a, 'switch', { branch: 'x' }));
  expect((await a.shell('git reset --soft HEAD~3')).verdict).toBe('refuse');
  expect(await a.shell(command.replace('<message>', 'moved'))).toMatchObject({ status: 0 });
  expect(scratch.git('log', '--format=%s', 'origin/main..')).toBe('of the peer\n');
  expect(changedLines(scratch, 'origin/main', 'x')).toEqual([
    '-  return 1;',
    '+  return 11;',
    '+new',
  ]);
  expect(scratch.git('diff', '--cached')).toBe('');
  expect(await done(b, 'diff', { mine: true })).toContain('+  return 22;');
});

test('an own commit is not taken back from under a peer once it is pushed, or has a branch on it', async () => {
  const { scratch, a, b } = await agentsWithUpstream(FILES);
  await a.write('lib.js', 'function helper() {}\n');
  await done(a, 'commit', { message: 'needed' });
  await done(b, 'switch', { branch: 'y' });
  await b.edit('a.js', 'return 2', 'return helper()');
  await done(b, 'commit', { message: 'uses' });
  await b.write('more.js', 'more\n');
  expect(await done(a, 'switch', { branch: 'x' })).not.toContain('git reset');
  await done(a, 'switch', { branch: 'main' });
  expect((await a.shell('git reset --soft HEAD~')).verdict).toBe('refuse');

  await a.write('other.js', 'other\n');
  await done(a, 'commit', { message: 'pushed' });
  scratch.git('push', '-q');
  expect((await a.shell('git reset --soft HEAD~')).verdict).toBe('refuse');
});

test('a commit to a branch unstages its own lines, and leaves what others staged', async () => {
  const { scratch, a, b } = await onBranches(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  await b.edit('a.js', 'return 2', 'return 22');
  scratch.git('add', 'a.js');
  await done(a, 'commit', { message: 'one' });
  expect(changedLines(scratch, '--cached')).toEqual(['-  return 2;', '+  return 22;']);
  expect(await done(b, 'status')).toContain('1 file +1 -1; 1 committed to a branch)');
});

test("after a merge, a turn still names its own commit and not HEAD's", async () => {
  const { scratch, a, upstream } = await onBranches(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  const commit = scratch.git('rev-parse', '--short=7', 'x').trim();
  scratch.git('push', '-q', 'origin', 'x');
  upstream.merge('x');
  upstream.push({ 'later.txt': 'unrelated\n' });
  await done(a, 'pull');
  expect(await done(a, 'log')).toContain(commit);
});

test('a parked branch that conflicts with a pull is resumed first, and edited then', async () => {
  const { scratch, a, b, upstream } = await onBranches(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  await done(a, 'park');
  upstream.push({ 'a.js': (text) => text.replace('return 1', 'return 100') });
  await done(b, 'pull');
  const stop = await refused(a, 'switch', { branch: 'x' });
  const [, command] = /and then edit them.*root: (.*)/.exec(stop);
  expect(await a.shell(command)).toMatchObject({ status: 0 });
  await a.edit('a.js', 'return 11', 'return 111');
  await done(a, 'commit', { message: 'both' });
  expect(changedLines(scratch, 'origin/main...x')).toEqual(['-  return 100;', '+  return 111;']);
});

test('only the one who made a commit amends it, on HEAD too', async () => {
  const { scratch, a, b } = await agentsWithUpstream(FILES);
  expect(await refused(a, 'commit', { amend: true })).toContain('not known to be yours');
  await a.edit('a.js', 'return 1', 'return 11');
  await b.edit('a.js', 'return 2', 'return 22');
  await done(a, 'commit', { message: 'one' });
  expect(await refused(b, 'commit', { amend: true })).toContain('is by claude.');
  await a.write('more.js', 'more\n');
  await done(a, 'commit', { amend: true, message: 'reworded' });
  expect(scratch.git('log', '--format=%s', 'origin/main..')).toBe('reworded\n');
  expect(diffOf(scratch, 'main')).toEqual(['-  return 1;', '+  return 11;', '+more']);
  expect(await done(b, 'diff', { mine: true })).toContain('+  return 22;');
  scratch.git('push', '-q');
  expect(await refused(a, 'commit', { amend: true })).toContain('is pushed');
});

test('hooks see the branch and only its lines, and what they format reaches both', async () => {
  const { scratch, a, b } = await onBranches();
  const seen = join(scratch.base, 'seen');
  const hooks = {
    'pre-commit': `git branch --show-current > ${seen}; cat node_modules/tool >> ${seen}; git diff --cached --name-only >> ${seen}
      ! grep -q 'return [0-9]*22\\|bad' a.js || exit 1
      sed -i.bak 's/return  */return /' a.js; rm a.js.bak; git add -A`,
    'commit-msg': 'echo "Ticket: $(git rev-parse --abbrev-ref HEAD)" >> "$1"',
    'post-commit': `git log -1 --format=%s >> ${seen}`,
  };
  for (const [name, script] of Object.entries(hooks)) {
    scratch.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(scratch.path('.git/hooks', name), 0o755);
  }
  scratch.write({ 'node_modules/tool': 'installed\n' });
  await b.edit('a.js', 'return 2', 'return 22');
  await a.edit('a.js', 'return 1', 'return bad');
  expect(await refused(a, 'commit', { message: 'one\n\nBody\n' })).toContain(
    'the pre-commit hook failed',
  );
  await a.edit('a.js', 'return bad', 'return    11');
  await done(a, 'commit', { message: 'one\n\nBody\n' });

  expect(readFileSync(seen, 'utf8')).toBe('x\ninstalled\na.js\none\n');
  expect(scratch.git('log', '-1', '--format=%B', 'x')).toContain('Ticket: x');
  expect(diffOf(scratch, 'x')).toEqual(['-  return 1;', '+  return 11;']);
  expect(scratch.read('a.js')).toBe(SOURCE.replace('1;', '11;').replace('2;', '22;'));
  expect(await refused(a, 'commit', { message: 'again' })).toContain('Nothing to commit');
});

test('filters, line endings, binaries, modes and renames reach the branch as git would put them', async () => {
  const { scratch, a, upstream } = await onBranches({
    ...FILES,
    '.gitattributes': '*.txt text eol=crlf\n*.up filter=upper\n',
    'old.md': 'one\ntwo\nthree\nfour\n',
  });
  scratch.git('config', 'filter.upper.clean', 'tr a-z A-Z');
  scratch.git('config', 'filter.upper.smudge', 'tr A-Z a-z');
  await a.shell(
    `printf 'a\\r\\n' > dos.txt; echo quiet > say.up; printf '\\0\\1' > pic.bin; chmod +x a.js; mv old.md new.md; ln -s a.js link; echo '{}' > x.lock`,
  );
  await done(a, 'commit', { message: 'all kinds', confirm: ['.'] });
  const asGitWould = () => {
    scratch.git('add', '-A');
    const tree = scratch.git('write-tree');
    scratch.git('reset', '-q');
    return tree;
  };
  expect(scratch.git('rev-parse', 'x^{tree}')).toBe(asGitWould());

  await done(a, 'park');
  expect(scratch.git('status', '--porcelain')).toBe('');
  upstream.push({ 'old.md': (text) => text.replace('two', 'TWO') });
  const parkedTip = scratch.git('rev-parse', 'x');
  await done(a, 'pull');
  expect(scratch.git('rev-parse', 'x')).toBe(parkedTip);
  await done(a, 'switch', { branch: 'x' });
  expect([scratch.read('dos.txt'), scratch.read('say.up'), scratch.read('new.md')]).toEqual([
    'a\r\n',
    'quiet\n',
    'one\nTWO\nthree\nfour\n',
  ]);
  await done(a, 'pull');
  expect(scratch.git('rev-parse', 'x^{tree}')).toBe(asGitWould());
  expect(await refused(a, 'commit', { message: 'again', confirm: ['.'] })).toContain(
    'has no uncommitted lines',
  );
  await done(a, 'park');
  expect(scratch.git('status', '--porcelain')).toBe('');
});

test("parking takes out committed and uncommitted changes, and leaves a peer's", async () => {
  const { scratch, a, b } = await onBranches();
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  await a.write('draft.js', 'half done\n');
  await a.edit('CHANGES.md', '- first\n', '- first\n- from a\n');
  await b.edit('a.js', 'return 2', 'return 22');
  expect(await refused(b, 'park', { branch: 'x' })).toContain('claude is at work on x');

  const reply = await done(a, 'park');
  expect(changedLines(scratch)).toEqual(['-  return 2;', '+  return 22;']);
  expect(existsSync(scratch.path('draft.js'))).toBe(false);
  scratch.git('gc', '-q', '--prune=now');
  await b.edit('CHANGES.md', '- first\n', '- first\n- from b\n');
  expect((await a.shell(suggested(reply, 'pair switch'))).status).toBe(0);

  expect(scratch.read('a.js')).toBe(SOURCE.replace('1;', '11;').replace('2;', '22;'));
  await done(a, 'commit', { message: 'two' });
  await done(b, 'commit', { message: 'b' });
  expect(changedLines(scratch, 'x~', 'x')).toEqual(['+- from a', '+half done']);
  expect(diffOf(scratch, 'y')).toEqual(['+- from b', '-  return 2;', '+  return 22;']);
});

test("a remote branch is taken up, unless a peer's lines are in its way", async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  upstream.git('push', '-q', 'origin', 'main:theirs');
  upstream.push({ 'a.js': SOURCE.replace('return 1', 'return 7') }, 'theirs');
  await done(a, 'pull');
  await b.edit('a.js', 'return 1', 'return 8');
  expect(await refused(a, 'switch', { branch: 'theirs' })).toContain(
    'a.js:2: the lines of claude-2 conflict with theirs',
  );
  await done(b, 'undo');
  await done(a, 'switch', { branch: 'theirs' });
  await a.edit('a.js', 'return 7', 'return 77');
  expect(await done(a, 'commit', { message: 'more' })).toContain('To push: git push origin theirs');
  expect(changedLines(scratch, 'origin/theirs', 'theirs')).toEqual([
    '-  return 7;',
    '+  return 77;',
  ]);
});

test('a branch stays with its agent over a restart, and passes to an heir but to no namesake', async () => {
  const { scratch, a, b } = await onBranches();
  await a.quit();
  await a.prompt();
  await a.edit('a.js', 'return 1', 'return 11');
  expect(await done(a, 'status')).toContain('On main. Your commits go to x.');
  expect(await done(a, 'commit', { message: 'one' })).toContain('on x');
  await a.quit();
  await b.quit();
  const heir = new HookedAgent(scratch, 'heir');
  await heir.prompt();
  expect(await done(heir, 'branches')).toContain('y (claude-2)');
  expect(await done(heir, 'adopt', { author: 'claude' })).toContain('Your commits now go to x');
  await heir.edit('a.js', 'return 11', 'return 111');
  await done(heir, 'commit', { amend: true });
  expect(diffOf(scratch, 'x')).toEqual(['-  return 1;', '+  return 111;']);
});

test('the person moves an agent to a branch, commits for it and publishes', async () => {
  const { scratch, a } = await agentsWithUpstream(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  expect(await refused(a, 'switch', { branch: 'x', for: 'claude-2' })).toContain('person');
  await asPerson(scratch, 'switch', { branch: 'x', for: 'claude' });
  await asPerson(scratch, 'commit', { message: 'for it', by: 'claude' });
  await asPerson(scratch, 'publish', { branch: 'x' });
  expect(diffOf(scratch, 'origin/x')).toEqual(['-  return 1;', '+  return 11;']);
  expect((await a.shell('true')).told).toContain('sends your commits to x');
});

test('bad input gets its cause, and changes nothing', async () => {
  const { scratch, a } = await agentsWithUpstream(FILES);
  for (const branch of ['a b', '-x', 'HEAD', '@{-1}', 'x..y', 'x.lock', 'x\ny']) {
    expect(await refused(a, 'switch', { branch })).toContain('is not a valid name');
  }
  expect(await refused(a, 'switch', { branch: 'origin/main' })).toContain('pair switch main');
  expect(await refused(a, 'switch', { branch: 'main/sub' })).toContain("'refs/heads/main' exists");
  expect(await refused(a, 'park')).toContain('you are on no branch');

  await done(a, 'switch', { branch: 'x' });
  await a.write('new.js', 'new\n');
  scratch.git('worktree', 'add', '-q', join(scratch.base, 'other'), 'x');
  expect(await refused(a, 'commit', { message: 'one' })).toMatch(/x is checked out in .*other/);
  expect(await refused(a, 'switch', { branch: 'x' })).toMatch(/x is checked out in .*other/);
  scratch.git('branch', '--unset-upstream');
  expect(await refused(a, 'pull')).toContain('git branch --set-upstream-to origin/main');
  scratch.git('checkout', '-q', '--detach');
  expect(await refused(a, 'pull')).toContain('HEAD is detached');
  expect(await refused(a, 'switch', { branch: 'z' })).toContain('HEAD is detached');
});

test('agents that switch and commit at the same moment all succeed, with signed commits', async () => {
  const { scratch } = await agentsWithUpstream(FILES);
  const signer = join(scratch.base, 'signer');
  const script = `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo '-----BEGIN PGP SIGNATURE-----'`;
  writeFileSync(signer, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  scratch.git('config', 'gpg.program', signer);
  scratch.git('config', 'commit.gpgSign', 'true');
  const agents = ['c', 'd', 'e', 'f', 'g', 'h'].map((id) => new HookedAgent(scratch, id));
  for (const agent of agents) {
    await agent.prompt();
    await agent.edit('CHANGES.md', '- first\n', `- first\n- from ${agent.id}\n`);
  }
  await Promise.all(agents.map((agent) => done(agent, 'switch', { branch: agent.id })));
  await Promise.all(agents.map((agent) => done(agent, 'commit', { message: agent.id })));
  for (const { id } of agents) {
    expect(diffOf(scratch, id)).toEqual([`+- from ${id}`]);
    expect(scratch.git('cat-file', 'commit', id)).toContain('gpgsig');
  }
});

test.each([
  ['git@github.com:team/app.git', 'https://github.com/team/app/compare/main...fix%2F%231?expand=1'],
  [
    'https://me:token@git.example.org:3000/team/app',
    'https://git.example.org:3000/team/app/compare/main...fix%2F%231?expand=1',
  ],
  [
    'ssh://git@gitlab.com:22/a/b/c.git',
    'https://gitlab.com/a/b/c/-/merge_requests/new?merge_request[source_branch]=fix%2F%231&merge_request[target_branch]=main',
  ],
  ['/srv/app.git', undefined],
  ['app.git/sub', undefined],
])('the page for a pull request on %s', (address, page) => {
  expect(pullRequestPage(address, 'fix/#1', { target: 'main' })).toBe(page);
});
