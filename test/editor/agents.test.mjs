import assert from 'node:assert/strict';
import { commands, lm, window, workspace } from 'vscode';
import { addRepo, eventually, test } from './harness.mjs';

test("the editor's own agents reach Pair over MCP", async () => {
  const repo = await addRepo();
  const tool = await eventually(async () => {
    await commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
    const found = lm.tools.find(({ name }) => name.endsWith('pair_status'));
    assert.ok(found, `The tools are ${lm.tools.map(({ name }) => name)}`);
    return found;
  });
  repo.json(['claim', 'src/a.txt', '--agent', 'codex']);
  const { content } = await lm.invokeTool(tool.name, { input: { repo: repo.root } });
  assert.match(content[0].value, /codex.*src\/a\.txt/s);
});

test('pair runs in a terminal that has no Node on its PATH', async () => {
  const repo = await addRepo();
  const terminal = window.createTerminal({
    shellPath: process.env.ComSpec ?? '/bin/sh',
    cwd: repo.root,
    env: { PATH: repo.home },
  });
  terminal.sendText('pair claim "src/with space.txt" --agent shell');
  await eventually(() => assert.deepEqual(repo.holders(), { 'src/with space.txt': 'shell' }));
  terminal.dispose();
});

test('an agent learns whether the person has the repository open', async () => {
  const repo = await addRepo();
  const reach = () => repo.json(['say', 'Hello', '--to', 'human', '--agent', 'codex']).reach;
  await eventually(() => assert.equal(reach(), 'editor'));
  workspace.updateWorkspaceFolders(workspace.workspaceFolders.length - 1, 1);
  await eventually(() => assert.equal(reach(), 'away'));
});
