import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, Position, WorkspaceEdit, window, workspace } from 'vscode';
import { ScriptedHost } from '../support/hooked.mjs';
import { addRepo, eventually, test } from './harness.mjs';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';

async function repoWithAgent(files = { 'a.txt': LINES }) {
  const repo = await addRepo(files);
  const agent = await new ScriptedHost(repo, 'claude').prompt();
  await eventually(() => repo.read('.pair/windows.json'));
  const editor = await window.showTextDocument(repo.uri('a.txt'));
  return { repo, agent, document: editor.document };
}

/** As an agent inside the editor does it. */
function editBuffer({ uri }, line, text) {
  const edit = new WorkspaceEdit();
  edit.insert(uri, new Position(line, 0), text);
  return workspace.applyEdit(edit);
}

/** Waits for the window's own recording, since `pair who` would make one itself. */
async function assertAuthors(repo, text, expected) {
  await eventually(() => assert.match(repo.read('.git/pair/journal-2/index'), text));
  await eventually(() => {
    const { lines } = repo.json(['who', 'a.txt']);
    assert.deepEqual(
      lines.map(({ line, author }) => [line, author]),
      expected,
    );
  });
}

test("an agent's edit through the buffer is its own, and does not block it", async () => {
  const { repo, agent, document } = await repoWithAgent();
  const replace = (old_string, new_string, act) =>
    agent.call('replace', { file_path: 'a.txt', old_string, new_string }, act);
  await replace('four', 'new four', () => editBuffer(document, 3, 'new '));
  assert.equal(document.isDirty, true);
  const { refusal } = await replace('five', 'new five', () =>
    editBuffer(document, 4, 'new ').then(() => document.save()),
  );
  assert.equal(refusal, undefined);
  await assertAuthors(repo, /claude/, [[4, 'claude']]);
});

test('of a buffer that both changed, only the typed lines are the person’s', async () => {
  const { repo, document } = await repoWithAgent();
  repo.json(['claim', 'a.txt', '--agent', 'cline']);
  await editBuffer(document, 3, 'foreign\n');
  await commands.executeCommand('type', { text: 'x' });
  await document.save();
  await assertAuthors(repo, /human/, [
    [1, 'human'],
    [4, 'cline'],
  ]);
});

test('a save in UTF-8 with a BOM and CRLF is the person’s, and what preceded it is not', async () => {
  const { repo, document } = await repoWithAgent({ 'a.txt': '\ufeffoné\r\ntwo\r\nthree\r\n' });
  repo.write({ 'a.txt': '\ufeffoné\r\ntwo\r\nby a program\r\n' });
  while (!document.getText().includes('program')) await sleep(10);
  await commands.executeCommand('type', { text: 'é' });
  await document.save();
  await assertAuthors(repo, /human/, [
    [1, 'human'],
    [3, undefined],
  ]);
});
