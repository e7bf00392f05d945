import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readJournal } from '../../src/core/journal/journal';
import { scopeOf } from '../support/fixtures';
import { guardedRepo, HookedAgent, SOURCE, twoAgents } from '../support/guarded';

const authorsOf = (scratch, path) =>
  readJournal(scopeOf(scratch).repo)
    .summary(path)
    ?.shares.map(({ author }) => author)
    .sort();

function withRemoteAhead(scratch) {
  scratch.git('remote', 'add', 'origin', scratch.root);
  scratch.git('fetch', '-q');
  scratch.git('branch', '--set-upstream-to', 'origin/side');
}

describe('refused', () => {
  test('each way to destroy, set aside or commit the work of a working agent', async () => {
    const { scratch, b } = await twoAgents();
    withRemoteAhead(scratch);
    await b.edit('src/a.js', 'return 2', 'return 200');
    const commands = [
      'git reset --hard',
      'git stash -u',
      'git stash',
      'git checkout -- .',
      'git checkout HEAD src',
      'git restore src/a.js',
      'git clean -fd',
      'cd src && git restore a.js',
      'true; (cd src; git clean -f .) || true',
      `bash -c 'git reset --hard HEAD'`,
      `cd / && env X=1 git -C ${scratch.root} reset --hard`,
      'git switch side',
      'git checkout side',
      'git pull --rebase --autostash',
      'echo x > src/a.js',
      'cat > src/a.js <<EOF\nx\nEOF',
      'date | tee src/new.js',
      'cp src/b.js src/a.js',
      'mv src/b.js src/a.js',
      'mv src/new.js src/renamed.js',
      'rm -rf src',
      'rm src/*.js',
      'git rm -f src/a.js',
      'git add -A && git commit -m x',
      'git commit -am x',
      'git add $(cat list) && git commit -m x',
      'git add src/a.js && git commit -m x',
      'git commit -m x src/a.js',
    ];
    for (const command of commands) {
      const { verdict, reason } = await b.shell(command);
      expect([command, verdict]).toEqual([command, 'refuse']);
      expect(reason).toMatch(/claude \(working, asked to "fix the parser"\).*pair \w+/s);
    }
    expect((await b.edit('src/a.js', 'return 100', 'return 5')).verdict).toBe('refuse');
    expect((await b.write('src/a.js', SOURCE)).verdict).toBe('refuse');
    expect(authorsOf(scratch, 'src/a.js')).toEqual(['claude', 'claude-2']);
  });

  test('with advice that works for a path that looks like an option', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.write('--json', 'one\n');
    const { reason } = await b.write('--json', 'two\n');
    const [, operand] = /pair who (\S+)/.exec(reason);
    expect(scratch.pair(['who', operand]).stdout).toContain('--json (added): claude');
  });

  test('git and deletions in PowerShell', async () => {
    const { b } = await twoAgents();
    const verdictOn = async (command) => {
      const { ruling, finish } = await b.begin({ type: 'shell', command, isPowerShell: true });
      await finish(true);
      return [command, ruling?.verdict];
    };
    for (const command of [
      'git reset --hard 2>$null',
      'Set-Location src; & git.exe restore .\\a.js',
      'Remove-Item -Path src -Recurse -Force',
      'git add -A; git commit -m "all"',
    ]) {
      expect(await verdictOn(command)).toEqual([command, 'refuse']);
    }
    for (const command of [
      'Get-Content src\\a.js',
      'Remove-Item src -Recurse -WhatIf',
      'git status',
    ]) {
      expect(await verdictOn(command)).toEqual([command, undefined]);
    }
  });

  test('a commit of what the other has staged', async () => {
    const { a, b } = await twoAgents();
    await a.shell('git add src/new.js');
    await b.edit('src/b.js', '1', '2');
    const { verdict, reason } = await b.shell('git add src/b.js && git commit -m mine');
    expect([verdict, reason]).toEqual(['refuse', expect.stringContaining('pair commit -m')]);
  });

  test('shell work has an author too', async () => {
    const { a, b } = await twoAgents();
    await a.shell('git add -A && git commit -qm first');
    await a.shell(`sed -i.bak 's/b = 1/b = 2/' src/b.js && rm src/b.js.bak`);
    expect((await b.shell('git reset --hard')).verdict).toBe('refuse');
    await a.shell('git commit -qam second');
    await a.shell(`node -e "fs.appendFileSync('src/b.js', 'more')"`);
    expect((await b.shell('git reset --hard')).verdict).toBe('refuse');
  });

  test("anything that would change Pair's state, even for an agent alone", async () => {
    const scratch = guardedRepo({ 'a.txt': 'a\n' });
    const agent = new HookedAgent(scratch, 'a');
    await agent.prompt();
    expect((await agent.shell('git clean -fdx')).reason).toContain("':!.pair'");
    for (const command of [
      'rm -rf .pair',
      'echo >> .pair/board.jsonl',
      'pair pause',
      'pair decide 1 allow',
    ]) {
      expect([command, (await agent.shell(command)).verdict]).toEqual([command, 'refuse']);
    }
    for (const path of [
      '.pair/claims.json',
      '.git/pair/x',
      '../home/.local/share/pair/consent.json',
    ]) {
      expect([path, (await agent.write(path, '{}')).verdict]).toEqual([path, 'refuse']);
    }
    expect(await agent.shell("git clean -fdx -- ':!.pair'")).toMatchObject({ status: 0 });
  });

  test('by the target, wherever the session stands', async () => {
    const { scratch } = await twoAgents();
    const outsider = new HookedAgent(scratch, 'c', { cwd: scratch.home });
    await outsider.prompt();
    expect((await outsider.write('src/new.js', '')).verdict).toBe('refuse');
    expect((await outsider.shell('cd ../repo && git stash')).verdict).toBe('refuse');
  });
});

describe("a peer's place in the history", () => {
  const COMMITS = ['git add -A && git commit -qm theirs', 'pair commit -m theirs'];

  test.each(COMMITS)('its commit by %s is neither amended nor reset away', async (commit) => {
    const { scratch, a, b } = await twoAgents({ canAsk: true });
    await a.shell(commit);
    const theirs = scratch.git('rev-parse', '--short=7', 'HEAD').trim();
    for (const command of ['git commit --amend -m x', 'git reset --soft HEAD~', 'git reset side']) {
      expect((await b.shell(command)).reason, command).toContain(`${theirs}, a commit by claude (`);
    }

    await b.edit('src/b.js', '1', '2');
    expect(await b.shell('pair commit -m x && git commit --amend -m mine')).toMatchObject({
      status: 0,
    });
    expect((await b.shell('git reset --hard HEAD~2')).verdict).toBe('refuse');
    expect(await b.shell('git reset --hard HEAD~')).toMatchObject({ status: 0 });
    await a.stop();
    expect((await b.shell('git commit --amend -m x')).verdict).toBe('ask');
    expect(await a.shell('git commit --amend -m reworded')).toMatchObject({ status: 0 });
  });

  async function stoppedAtConflict(operation) {
    const agents = await twoAgents();
    await agents.a.shell('git add -A && git commit -qm a');
    await agents.b.shell('echo mine > side.txt && git add side.txt && git commit -qm mine');
    expect((await agents.b.shell(`git ${operation} side`)).output).toContain('CONFLICT');
    return agents;
  }

  test('nobody is told of a merge once it is over', async () => {
    const { a, b } = await stoppedAtConflict('merge');
    await b.shell('git merge --abort');
    expect((await a.write('notes.md', 'x\n')).told).toBeUndefined();
  });

  test.each(['merge', 'rebase'])('its %s is left for it to finish', async (operation) => {
    const { scratch, a, b } = await stoppedAtConflict(operation);
    expect(scratch.pair(['status']).stdout).toContain(`${operation} in progress`);
    expect((await a.write('notes.md', 'x\n')).told).toContain(`${operation} by claude-2 has stop`);
    await b.shell('echo both > side.txt && git add side.txt');
    for (const command of ['git add notes.md', 'git commit -m x', `git ${operation} --abort`]) {
      expect((await a.shell(command)).reason, command).toContain(`disturb the ${operation} that`);
    }
    expect(await b.shell(`GIT_EDITOR=true git ${operation} --continue`)).toMatchObject({
      status: 0,
    });
    expect(await a.shell('git add notes.md && git commit -m x')).toMatchObject({ status: 0 });
  });

  test("in a rebase, a peer's changes make way as advised, and come back", async () => {
    const { scratch, a, b } = await stoppedAtConflict('rebase');
    await a.edit('src/b.js', '1', '2');
    expect((await b.shell('git rebase --abort')).reason).toMatch(/git restore .* pair restore/);
    await a.shell('git restore src/b.js');
    expect(await b.shell('git rebase --abort')).toMatchObject({ status: 0 });
    await a.shell('pair restore src/b.js');
    expect(scratch.read('src/b.js')).toContain('2');
    expect(authorsOf(scratch, 'src/b.js')).toEqual(['claude']);
  });

  test('in a merge, the advice is one that git takes', async () => {
    const { scratch, a, b } = await stoppedAtConflict('merge');
    await a.edit('src/b.js', '1', '2');
    scratch.git('add', 'src/b.js');
    const finish = 'echo both > side.txt && git add side.txt && git commit --no-edit';
    const [, unstage] = /is staged: (.*)/.exec((await b.shell(finish)).reason);
    expect(await b.shell(`cd src && ${unstage} && cd .. && ${finish}`)).toMatchObject({
      status: 0,
    });
    expect(scratch.git('status', '--porcelain')).toBe(' M src/b.js\n');
  });

  test('it is told of a switch that took place, and of no other', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.stop();
    scratch.write({ '.git/HEAD.lock': '' });
    await b.shell('git switch --detach side; true');
    await b.shell('rm .git/HEAD.lock');
    await b.shell('git switch side');
    const told = await a.prompt();
    expect(told).toContain('claude-2 switched the checkout to the branch side');
    expect(told).not.toContain('detached');
  });
});

describe('allowed, noticed and restorable', () => {
  async function expectNoticedAndRestored({ scratch, a }, { verdict, told }) {
    expect([verdict, told]).toEqual([
      'allow',
      expect.stringMatching(/your call overwrote.* of claude in src\/a\.js/),
    ]);
    expect((await a.shell('ls')).told).toContain('pair restore');
    expect(scratch.pair(['status']).stdout).toMatch(/Lost.*src\/a\.js/);
    await a.shell(/from the root: (.*)/.exec(told)[1]);
    expect(scratch.read('src/a.js')).toContain('return 100');
  }

  test.each([
    `sed -i.bak 'h;s/return 100/return 7/' src/a.js`,
    `node -e "fs.writeFileSync('src/a.js', 'gone')"`,
  ])('%s', async (command) => {
    const agents = await twoAgents();
    await expectNoticedAndRestored(agents, await agents.b.shell(command));
  });

  test("a git hook reverts the other's edit", async () => {
    const agents = await twoAgents();
    const { scratch, b } = agents;
    scratch.write({ '.git/hooks/post-commit': '#!/bin/sh\ngit checkout -q HEAD -- src/a.js\n' });
    chmodSync(scratch.path('.git/hooks/post-commit'), 0o755);
    await b.edit('src/b.js', '1', '2');
    await expectNoticedAndRestored(agents, await b.shell('git add src/b.js && git commit -qm b'));
  });

  test('the other writes between the ruling on a commit and its run', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('git add -A && git commit -qm a');
    await b.edit('src/b.js', '1', '2');
    const { finish } = await b.begin({ type: 'shell', command: 'git commit -qam b' });
    await a.edit('src/a.js', 'return 2', 'return 200');
    scratch.git('commit', '-qam', 'b');
    expect(await finish()).toContain('The lines of claude in src/a.js were committed');
  });

  test("a script commits the other's lines", async () => {
    const { scratch, a, b } = await twoAgents();
    scratch.write({ 'build/release.sh': 'git add -A && git commit -qm release\n' });
    const notice = 'The lines of claude in src/a.js, src/new.js were committed';
    expect((await b.shell('sh build/release.sh')).told).toContain(notice);
    expect((await a.shell('ls')).told).toContain(notice);
  });

  test("an agent alone discards the person's work, with the editor closed", async () => {
    const scratch = guardedRepo({ 'a.js': SOURCE });
    scratch.write({ 'a.js': `${SOURCE}// an afternoon's work\n` });
    const agent = new HookedAgent(scratch, 'a');
    await agent.prompt();

    expect((await agent.shell('git restore a.js')).reason).toContain('The person has been asked');
    scratch.write({ '../undo.sh': 'git restore a.js' });
    expect((await agent.shell('sh ../undo.sh')).told).toContain('your call overwrote');
    expect(scratch.json(['board']).events).toMatchObject([
      { kind: 'decision' },
      { kind: 'loss', to: 'human', refs: ['a.js'] },
    ]);
    scratch.json(['restore', 'a.js']);
    expect(scratch.read('a.js')).toContain('afternoon');
  });
});

describe('never refused', () => {
  const QUIET = { verdict: 'allow', status: 0, told: undefined };

  test('honest work beside a working agent', async () => {
    const { scratch, a, b } = await twoAgents();
    withRemoteAhead(scratch);
    for (const command of [
      'git stash list',
      'git clean -n',
      'git log --grep="reset --hard"',
      'git fetch -q && git merge -q --ff-only origin/side',
      'echo "const c = 1;" >> src/b.js && git restore src/b.js',
      'echo "const c = 2;" >> src/b.js && git add src/b.js && git commit -qm b',
      'git commit -q --amend -m better',
      'mkdir -p build && echo x > build/out && rm -rf build',
      'echo "// the end" >> src/a.js',
    ]) {
      expect(await b.shell(command), command).toMatchObject(QUIET);
    }
    expect(await b.edit('src/a.js', 'return 2', 'return 200')).toMatchObject(QUIET);
    expect(await b.write('src/a.js', `// head\n${scratch.read('src/a.js')}`)).toMatchObject(QUIET);
    expect(await a.shell('ls')).toMatchObject(QUIET);
  });

  test('a rebase that has begun can be finished, and its conflict is no loss', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('git add -A && git commit -qm a');
    await b.shell('echo mine > side.txt && git add side.txt && git commit -qm mine');
    await a.shell('node -e 0', { isBackground: true });
    expect((await b.shell('git rebase side')).output).toContain('CONFLICT');
    await a.write('notes.md', 'meanwhile\n');

    expect(await b.write('side.txt', 'both\n')).toMatchObject(QUIET);
    const finish = 'git add side.txt && GIT_EDITOR=true git rebase --continue';
    expect(await b.shell(finish)).toMatchObject(QUIET);
    expect(scratch.json(['status'])).toMatchObject({ branch: 'main', lost: [] });
  });

  test.each([
    ['the person', (scratch) => scratch.spawn('git', ['merge', 'side']).done],
    ['an agent that stashes first', (_scratch, b) => b.shell('git stash -u && git merge side')],
  ])('resolving the conflict of %s loses nothing', async (_who, merge) => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('echo mine > side.txt && git add side.txt && git commit -qm mine');
    await a.quit();
    await merge(scratch, b);
    expect(scratch.read('side.txt')).toContain('>>>>>>>');
    expect(await b.write('side.txt', 'both\n')).toMatchObject(QUIET);
    expect(scratch.json(['status']).lost).toEqual([]);
  });

  test("a commit's hook sets a peer's lines aside for a moment, while that peer records", async () => {
    const { scratch, a, b } = await twoAgents();
    scratch.write({ '.git/hooks/pre-commit': '' });
    await b.edit('src/b.js', '1', '2');
    const { finish } = await b.begin({ type: 'shell', command: 'git commit -m b src/b.js' });
    scratch.git('stash', '-q');
    await a.shell('node -e 0');
    scratch.git('stash', 'pop', '-q');
    scratch.git('commit', '-qnm', 'b', 'src/b.js');
    expect(await finish()).toBeUndefined();
    expect(await a.shell('ls')).toMatchObject(QUIET);
    expect(authorsOf(scratch, 'src/a.js')).toEqual(['claude']);
  });

  test('pair undo takes back both halves of git mv', async () => {
    const { scratch, b } = await twoAgents();
    await b.shell('git mv src/b.js src/z.js');
    await b.shell('pair undo');
    expect(scratch.git('status', '--porcelain')).toBe(' M src/a.js\n?? src/new.js\n');
  });

  test('pair commit and pair undo in a shared file', async () => {
    const { scratch, b } = await twoAgents();
    await b.edit('src/a.js', 'return 2', 'return 200');
    expect(await b.shell('pair commit -m two')).toMatchObject(QUIET);
    expect(scratch.git('show', 'HEAD:src/a.js')).toBe(SOURCE.replace('return 2', 'return 200'));
    await b.edit('src/a.js', 'return 200', 'return 300');
    expect(await b.shell('pair undo')).toMatchObject(QUIET);
    expect(scratch.read('src/a.js')).toMatch(/return 100.*return 200/s);
    expect(scratch.git('status', '--porcelain')).toBe(' M src/a.js\n?? src/new.js\n');
  });

  test.each(["printf 'n\\ny\\n' | git add -p long.txt", 'git apply --cached ../mine.patch'])(
    'staging only its own hunk of a shared file: %s',
    async (command) => {
      const { scratch, a, b } = await twoAgents();
      await a.write('long.txt', `top\n${'same\n'.repeat(20)}bottom\n`);
      await a.shell('git add -A && git commit -qm a');
      await a.edit('long.txt', 'top', 'by A');
      await b.edit('long.txt', 'bottom', 'by B');
      await b.shell('pair diff --mine > ../mine.patch');
      expect((await b.shell('git apply --cached ../mine.patch && git commit -m b')).verdict).toBe(
        'refuse',
      );
      expect(await b.shell(command)).toMatchObject(QUIET);
      expect(await b.shell('git commit -qm b')).toMatchObject(QUIET);
      expect(scratch.git('show', 'HEAD:long.txt')).toMatch(/^top.*by B/s);

      await b.shell('yes | git add -p');
      expect((await b.shell('git commit -qm theirs')).verdict).toBe('refuse');
    },
  );

  test('both change the lock file, and one runs the formatter', async () => {
    const { scratch, a, b } = await twoAgents();
    expect(await a.write('package-lock.json', '{\n"a": 1\n}\n')).toMatchObject(QUIET);
    expect(await b.write('package-lock.json', '{\n"b": 1\n}\n')).toMatchObject(QUIET);
    const format = `node -e "f='src/a.js'; fs.writeFileSync(f, fs.readFileSync(f, 'utf8').replaceAll('  ', '\\t').replaceAll(';', ''))"`;
    expect(await b.shell(format)).toMatchObject(QUIET);
    expect(await a.shell('ls')).toMatchObject(QUIET);
    expect(scratch.json(['diff', '--by', 'claude', 'src/a.js']).patch).toContain(
      '+  return 100;\n',
    );
  });

  test('an agent alone stashes, pops and commits everything, and hears nothing', async () => {
    const { scratch, a, b } = await twoAgents();
    await b.quit();
    scratch.write({ 'notes.txt': 'by the person\n' });
    expect(await a.shell('git stash -uq')).toMatchObject(QUIET);
    expect(await a.shell('git stash pop -q')).toMatchObject(QUIET);
    expect([authorsOf(scratch, 'src/a.js'), authorsOf(scratch, 'notes.txt')]).toEqual([
      ['claude'],
      [undefined],
    ]);
    expect(await a.shell('git add -A && git commit -qm all && git switch -q side')).toMatchObject(
      QUIET,
    );
    expect(scratch.json(['board']).events).toEqual([]);
  });

  test.each([
    ['committed', (a) => a.shell('git add -A && git commit -qm a')],
    ['quit', (a) => a.quit()],
  ])("the other's line, after it has %s", async (_name, end) => {
    const { a, b } = await twoAgents();
    await end(a);
    expect(await b.edit('src/a.js', 'return 100', 'return 5')).toMatchObject(QUIET);
  });
});
