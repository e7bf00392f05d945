import assert from 'node:assert/strict';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commands, Uri, window, workspace } from 'vscode';
import { addFolder, addRepo, eventually, newRepo, test } from './harness.mjs';

const run = commands.executeCommand;
const textOf = async (uri) => (await workspace.openTextDocument(uri)).getText();

test('opening a repository and its board creates nothing', async () => {
  const repo = await addRepo();
  await window.showTextDocument(repo.uri('src/a.txt'));
  await run('pair.showBoard');
  await run('pair.showDiff');
  assert.equal(existsSync(repo.path('.pair')), false);
  assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
});

test('a selection across two folders is claimed and released in each repository', async () => {
  const [one, two] = [await addRepo(), await addRepo()];
  const selection = [one.uri('src/a.txt'), one.uri('src/b.txt'), two.uri('src')];
  await run('pair.claim', selection[0], selection);
  assert.deepEqual(one.holders(), { 'src/a.txt': 'human', 'src/b.txt': 'human' });
  assert.deepEqual(two.holders(), { src: 'human' });

  await run('pair.release', { resourceUri: selection[0] }, { resourceUri: selection[2] });
  assert.deepEqual([one.holders(), two.holders()], [{ 'src/b.txt': 'human' }, {}]);
});

test("Claim and Release leave an agent's claim alone", async () => {
  const repo = await addRepo();
  repo.json(['claim', 'src/a.txt', '--agent', 'codex']);
  await run('pair.claim', repo.uri('src'));
  await run('pair.release', repo.uri('src/a.txt'));
  assert.deepEqual(repo.holders(), { 'src/a.txt': 'codex' });
});

test('a file belongs to its innermost repository, also one that appears later', async () => {
  const repo = await addRepo({ 'deep/lib/x.txt': 'x\n' });
  await run('pair.claim', repo.uri('deep/lib/x.txt'));
  await run('pair.release', repo.uri('deep/lib/x.txt'));
  repo.git('init', '-q', 'deep/lib');
  await eventually(async () => {
    await run('pair.claim', repo.uri('deep/lib/x.txt'));
    assert.deepEqual(repo.holders(repo.path('deep/lib')), { 'x.txt': 'human' });
  });
  assert.deepEqual(repo.holders(), {});
});

test('a folder opened through a link keeps its spelling, and a path cannot lead out', async () => {
  const repo = newRepo();
  const link = join(repo.base, 'link');
  symlinkSync(repo.root, link, 'junction');
  symlinkSync(repo.home, repo.path('out'), 'junction');
  await addFolder(link);
  const linked = (path) => Uri.file(join(link, path));

  await run('pair.claim', linked('src/a.txt'));
  assert.deepEqual(repo.holders(), { 'src/a.txt': 'human' });
  await run('pair.open', linked('out/.gitconfig'));
  assert.equal(window.tabGroups.activeTabGroup.tabs.length, 0);
  await run('pair.open', linked('src/a.txt'));
  assert.equal(window.activeTextEditor.document.uri.path, linked('src/a.txt').path);
});

test('Show Diff compares changed, renamed, new and deleted files with HEAD', async () => {
  const repo = await addRepo({ '[id].txt': 'old\n', 'from.txt': 'moved\n', 'gone.txt': 'gone\n' });
  repo.git('mv', 'from.txt', 'to.txt');
  repo.write({ '[id].txt': 'new\n', 'fresh.txt': 'fresh\n' });
  rmSync(repo.path('gone.txt'));

  const expected = {
    '[id].txt': ['old\n', 'new\n'],
    'to.txt': ['moved\n', 'moved\n'],
    'fresh.txt': ['', 'fresh\n'],
    'gone.txt': ['gone\n', ''],
  };
  for (const [path, sides] of Object.entries(expected)) {
    await run('pair.showDiff', repo.uri(path));
    await eventually(async () => {
      const { original, modified } = window.tabGroups.activeTabGroup.activeTab.input;
      assert.deepEqual([await textOf(original), await textOf(modified)], sides);
    });
  }
  await run('pair.showDiff', repo.uri(''));
  await eventually(() => assert.match(window.tabGroups.activeTabGroup.activeTab.label, /4 files/));
});
