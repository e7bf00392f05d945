import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { looksLikeRepoPath } from '../../src/core/base/paths';
import { userDataFolder } from '../../src/core/store/folders';
import { scratchRepo, useHomeOf } from '../support/fixtures';
import { foresee } from '../support/shell';

/** A peer has changed src/a.js and made src/new.js. The caller has changed src/b.js. */
function sharedCheckout() {
  const scratch = scratchRepo({ 'src/a.js': 'a\n', 'src/b.js': 'b\n', 'c.js': 'c\n' });
  scratch.write({ 'src/a.js': 'peer\n', 'src/new.js': 'new\n', 'src/b.js': 'mine\n' });
  scratch.write({ '.pair/.gitignore': '*\n' });
  return scratch;
}

/** An upstream that is one commit ahead, and not yet fetched. */
function addUpstream(scratch, files) {
  scratch.git('clone', '-q', '.', '../origin');
  scratch.git('remote', 'add', '-f', 'origin', '../origin');
  scratch.git('branch', '-u', 'origin/main');
  for (const [path, text] of Object.entries(files)) scratch.write({ [`../origin/${path}`]: text });
  scratch.git('-C', '../origin', 'commit', '-qam', 'upstream');
}

/** Each part of the impact as a line of text. */
async function summary(scratch, command) {
  const { effects, headChanges, stateChanges, unknowns } = await foresee(scratch, command);
  const shown = ({ repo, path }) =>
    relative(scratch.root, join(repo.root, path)).replaceAll('\\', '/');
  return [
    ...effects.map((effect) => `${effect.action} ${shown(effect)}${effect.isFolder ? '/' : ''}`),
    ...headChanges.map(({ kind }) => kind),
    ...(stateChanges.length > 0 ? ['state'] : []),
    ...unknowns.map((what) => `unknown ${what}`),
  ];
}

async function expectAll(scratch, table) {
  const found = {};
  for (const command of Object.keys(table)) found[command] = await summary(scratch, command);
  expect(found).toEqual(table);
}

const SET_ASIDE = ['set-aside src/a.js', 'set-aside src/b.js'];

test("honest work has no effect on a peer's files", async () => {
  const scratch = sharedCheckout();
  addUpstream(scratch, { 'c.js': 'newer\n' });
  await expectAll(scratch, {
    'git add src/b.js && git commit -m x': ['stage src/b.js', 'commit src/b.js', 'commit'],
    'git commit -m x src/b.js && git checkout main': ['commit src/b.js', 'commit'],
    'git add . && git reset src/a.js src/new.js': ['stage src/b.js'],
    'git restore src/b.js': ['discard src/b.js'],
    'git commit --amend -m x': ['amend'],
    'git clean -n; git fetch; git push': [],
    'git pull': ['fast-forward'],
    'git fetch && git merge origin/main': ['fast-forward'],
    'git fetch && git switch -c topic main': ['new-branch'],
    'pair commit -m x; pair undo': ['commit'],
    'npx prettier --write .': ['unknown npx'],
    'sed -i s/e/b/ src/a.js': ['edit src/a.js'],
    'sed -i s/x/y/ src/a.js': [],
    'jq . src/a.js > ../t && mv ../t src/a.js': ['edit src/a.js'],
    '{ head -1 src/a.js; echo x; } | sort > ../t; cp ../t src/a.js': ['edit src/a.js'],
    'jq . src/a.js > ../t && cat ../t > src/a.js': ['edit src/a.js'],
    'npx prettier src/a.js > ../t && mv ../t src/a.js': ['edit src/a.js', 'unknown npx'],
    './fix < src/a.js > ../t && mv ../t src/a.js': ['edit src/a.js', 'unknown ./fix'],
    'git show HEAD:src/a.js > ../t && cat ../t > src/a.js': ['overwrite src/a.js'],
    'jq . c.js > ../t && mv ../t src/a.js': ['overwrite src/a.js'],
    'jq . src/a.js > src/a.js': ['overwrite src/a.js'],
  });
});

test('a file written in pieces is judged by its end', async () => {
  const command = 'rm src/a.js; echo top > src/a.js; echo peer >> src/a.js';
  const { effects } = await foresee(sharedCheckout(), command);
  expect(effects).toMatchObject([{ action: 'overwrite', content: Buffer.from('top\npeer\n') }]);
});

test('a step that may be skipped hides nothing from those after it', async () => {
  const scratch = sharedCheckout();
  scratch.git('add', 'src/a.js');
  await expectAll(scratch, {
    'git diff --quiet || git reset; git commit -m x': ['commit src/a.js', 'commit'],
    'git reset; git commit -m x': [],
  });
});

test('a refusal by git is not counted on when another step may lift it', async () => {
  const scratch = sharedCheckout();
  await expectAll(scratch, {
    'git rebase --root': [],
    'pair commit -m x && git rebase --root': ['commit', 'rebase', 'unknown git rebase'],
    'git restore src/a.js src/new.js': [],
    'pair commit -m x && git restore src/a.js src/new.js': ['discard src/a.js', 'commit'],
  });
});

test('the status is read once, and only for git', async () => {
  const scratch = sharedCheckout();
  let calls = 0;
  const statusOf = async () => {
    calls++;
    return { changes: [] };
  };
  await foresee(scratch, 'rm -r src; cp c.js d.js; git fetch; git clean -fd', statusOf);
  expect(calls).toBe(0);
  await foresee(scratch, 'git add -A && git -C src commit -m x && git stash', statusOf);
  expect(calls).toBe(1);
});

test('autostash sets work aside, by option or by setting', async () => {
  const scratch = sharedCheckout();
  addUpstream(scratch, { 'c.js': 'newer\n' });
  await expectAll(scratch, {
    'git pull --rebase': [],
    'git pull --rebase --autostash': [...SET_ASIDE, 'fast-forward'],
    'git -c merge.autoStash=true pull --no-rebase': [...SET_ASIDE, 'fast-forward'],
  });
  scratch.git('config', 'rebase.autoStash', 'true');
  scratch.git('config', 'pull.rebase', 'true');
  scratch.git('commit', '--allow-empty', '-m', 'local');
  scratch.git('fetch');
  await expectAll(scratch, {
    'git pull': [...SET_ASIDE, 'rebase', 'unknown git pull'],
    'git rebase': [...SET_ASIDE, 'rebase', 'unknown git rebase'],
    'git pull --no-autostash': [],
  });
});

test.each([
  ['merge', ['discard c.js'], 'peer\n'],
  ['cherry-pick', ['discard c.js'], 'peer\n'],
  ['rebase', ['discard src/a.js', 'discard c.js', 'commit'], 'a\n'],
])('git %s --abort', async (subcommand, expected, contentAfter) => {
  const scratch = scratchRepo({ 'src/a.js': 'a\n', 'c.js': 'c\n' });
  scratch.git('switch', '-qc', 'side');
  scratch.commit({ 'c.js': 'side\n' });
  scratch.git('switch', '-q', 'main');
  scratch.commit({ 'c.js': 'main\n' });
  spawnSync('git', [subcommand, 'side'], { cwd: scratch.root, env: scratch.env });
  scratch.write({ 'src/a.js': 'peer\n' });

  const lines = await summary(scratch, `git ${subcommand} --abort`);
  expect(lines).toEqual([...expected, `unknown git ${subcommand}`]);
  scratch.git(subcommand, '--abort');
  expect(scratch.read('src/a.js')).toBe(contentAfter);
});

test('a hook that would run is unknown', async () => {
  const scratch = sharedCheckout();
  scratch.write({ '.husky/pre-commit': '' });
  scratch.git('config', 'core.hooksPath', '.husky');
  await expectAll(scratch, {
    'git commit --amend -m x': ['amend', 'unknown the pre-commit hook'],
    'git commit --amend -nm x': ['amend'],
  });
});

test('patches, aliases and bisection', async () => {
  const scratch = sharedCheckout();
  scratch.write({ '../fix.patch': scratch.git('diff', 'src/a.js') });
  scratch.git('config', 'alias.loop', 'loop');
  scratch.git('config', 'alias.lg', 'log --format=%h(%an) --graph');
  await expectAll(scratch, {
    'git apply -R ../fix.patch': ['edit src/a.js'],
    'cd src && git apply --cached < ../../fix.patch': [],
    'git apply --check ../fix.patch': [],
    'git diff | git apply -R': ['edit src/b.js', 'edit src/a.js'],
    'git lg': [],
    'git loop': ['unknown git loop'],
    'git frobnicate': ['unknown git frobnicate'],
    'git bisect start': [],
    'git bisect start HEAD HEAD~': ['switch'],
    'gh pr checkout 1': ['switch', 'unknown gh'],
  });
});

describe('other checkouts', () => {
  test('are found by the target, and inside a folder that goes', async () => {
    const scratch = sharedCheckout();
    scratch.git('worktree', 'add', '-q', '../trees/one');
    scratch.write({ '../trees/one/c.js': 'peer\n' });
    await expectAll(scratch, {
      'echo > ../trees/one/c.js': ['overwrite ../trees/one/c.js'],
      'git -C ../trees/one checkout .': ['discard ../trees/one/c.js'],
      'rm -rf ../trees': ['discard ../trees/one/'],
      'git worktree remove one': [],
      'git worktree remove -f ../trees/one': ['discard ../trees/one/'],
      'echo > ../outside.txt': [],
    });
  });

  test('are named when something unknown runs in them', async () => {
    const scratch = sharedCheckout();
    scratch.git('worktree', 'add', '-q', '../other');
    for (const command of ['rm c.js; cd ../other/src && make', 'git -C ../other stash pop']) {
      const { unknownIn } = await foresee(scratch, command);
      expect(unknownIn).toMatchObject([{ root: join(scratch.base, 'other') }]);
    }
  });

  test('a submodule keeps its work unless git is forced into it', async () => {
    const scratch = scratchRepo({ 'c.js': 'c\n' });
    scratch.git('clone', '-q', '.', '../library');
    scratch.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '../library', 'sub');
    scratch.commit({});
    scratch.write({ 'sub/c.js': 'peer\n' });
    const lost = ['discard sub/c.js', 'unknown git submodule'];
    await expectAll(scratch, {
      'git reset --hard': [],
      'git submodule update --init': ['unknown git submodule'],
      'git submodule update --force': lost,
      'git submodule foreach --recursive git checkout .': lost,
    });
  });
});

test("Pair's state is noticed wherever it lies", async () => {
  const scratch = sharedCheckout();
  useHomeOf(scratch);
  await expectAll(scratch, {
    'rm -rf .': ['discard /', 'state'],
    'rm -rf .git': ['state'],
    'mv .pair ../x': ['state'],
    'echo > .git/pair/x': ['state'],
    'mkdir .pair/claims.lock': ['state'],
    [`echo > '${join(userDataFolder(), 'x')}'`]: ['state'],
    'touch .git/refs/heads/pair .pairing': ['overwrite .pairing'],
  });
});

test.skipIf(process.platform === 'win32')(
  'a path that leads nowhere hides no other step',
  async () => {
    const scratch = sharedCheckout();
    symlinkSync('loop', scratch.path('loop'));
    await expectAll(scratch, { 'echo > loop; rm c.js': ['discard c.js', 'unknown >'] });
  },
);

test('any git command line gives effects on repo paths, and changes nothing', async () => {
  const scratch = sharedCheckout();
  const before = scratch.git('status', '--porcelain', '--ignored', '--branch');
  const subcommands = `add commit rm mv reset restore checkout switch clean stash merge pull rebase
    apply bisect branch worktree submodule read-tree checkout-index update-ref`;
  const words = `-f -fdx -a -b -e -p -u -- - --hard --abort --no-dry-run --source --output=x . .. src
    src/a.js :/ :!x ':(attr:a)' '*' '' $x HEAD HEAD~ main a:b remove foreach start push`;
  const oneOf = (text) => fc.constantFrom(...text.split(/\s+/));
  const lines = fc.tuple(oneOf(subcommands), fc.array(oneOf(words), { maxLength: 4 }));
  const property = fc.asyncProperty(lines, async ([subcommand, args]) => {
    const { effects } = await foresee(scratch, `git ${subcommand} ${args.join(' ')}`);
    expect(effects.filter(({ path }) => path !== '' && !looksLikeRepoPath(path))).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
  expect(scratch.git('status', '--porcelain', '--ignored', '--branch')).toBe(before);
});
