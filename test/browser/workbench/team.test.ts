import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from './fixture';

const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];
const row = (editor, hasText) => editor.treeRows.filter({ hasText });
const dialogButton = (editor, name) =>
  editor.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true });

/** Types into the quick input that shows `prompt`, and accepts. */
async function enter({ page }, prompt, text) {
  await page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
  await page.locator('.quick-input-box input').fill(text);
  await page.keyboard.press('Enter');
}

async function pickAs(editor, role, label) {
  await editor.page.getByPlaceholder(role).waitFor();
  await editor.pick(label);
}

/** A program that notes each start, and stays. */
function recordingProgram(repo) {
  const [path, log] = ['helper', 'starts.jsonl'].map((name) => join(repo.base, name));
  const note = `JSON.stringify({ name: process.env.PAIR_AGENT, pid: process.pid, args: process.argv.slice(2) })`;
  const body = `require('fs').appendFileSync(${JSON.stringify(log)}, ${note} + '\\n'); process.stdin.resume();`;
  writeFileSync(path, `#!${process.execPath}\n${body}\n`, { mode: 0o755 });
  const starts = () =>
    existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : [];
  return { path, starts };
}

test('a task starts in two terminals, is reopened, and its escalation is answered', async ({
  editor,
  repo,
}) => {
  const { path, starts } = recordingProgram(repo);
  const planted = [{ name: 'planted', command: path }];
  repo.write({ '.vscode/settings.json': JSON.stringify({ 'pair.tasks.programs': planted }) });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the editor must not expand it
  const request = 'Retry "uploads" $(touch ran) `touch ran`; ${env:HOME} $&';
  await editor.run('Pair: Start Task');
  await enter(editor, 'What should the agents do?', request);
  await pickAs(editor, 'The driver', 'Add a Program');
  await enter(editor, 'An absolute path', path);
  await pickAs(editor, 'The driver', 'helper');
  await editor.page.getByPlaceholder('The navigator').waitFor();
  expect(await editor.page.locator('.quick-input-list').innerText()).not.toContain('planted');
  await editor.pick('helper');

  await expect.poll(() => starts().length).toBe(2);
  const [driver, navigator] = starts().sort((a, b) => a.name.length - b.name.length);
  const [{ id, ...task }] = repo.json(['task', 'list']);
  expect(task).toMatchObject({ title: request, driver: 'helper', navigator: 'helper-2' });
  expect(driver.args).toEqual([expect.stringContaining(request.replace('{', '\\{'))]);
  expect(navigator.args[0]).toContain(`You are helper-2, the navigator of task ${id}`);
  expect(existsSync(repo.path('ran'))).toBe(false);
  const panes = editor.page.locator('.terminal-split-pane');
  await expect.poll(() => panes.count()).toBe(2);

  process.kill(navigator.pid, 'SIGKILL');
  await expect.poll(() => panes.count()).toBe(1);
  await editor.run('Pair: Reopen Task');
  await pickAs(editor, 'Which task?', 'Retry');
  await expect
    .poll(() =>
      starts()
        .map(({ name }) => name)
        .slice(2),
    )
    .toEqual(['helper-2']);
  // What the board holds has no authority, so it stays out of a later first prompt.
  expect(starts()[2].args[0]).not.toContain('uploads');
  for (const { pid } of [driver, starts()[2]]) process.kill(pid, 'SIGKILL');

  repo.write({ 'b.txt': 'retries\n' });
  repo.json(['task', 'done', '--text', 'It retries', '--wait', '0', '--agent', 'helper']);
  repo.json(['review', 'answer', 'escalate', 'Is it safe?', '--agent', 'helper-2']);
  const badge = editor.page.locator('.activitybar .badge[aria-label*="1 decision needs you"]');
  await badge.waitFor();
  await editor.showSidebar();
  await row(editor, /Retry.*needs you/).click();
  await row(editor, 'helper sent a diff').click();
  await editor.page.locator('.view-line', { hasText: '+retries' }).waitFor();

  await row(editor, 'The review of helper is stuck').click();
  await dialogButton(editor, 'Approve').click();
  await row(editor, /Retry.*approved/).waitFor();
  expect(lastEvent(repo)).toMatchObject({ agent: 'human', to: 'helper' });
  await badge.waitFor({ state: 'hidden' });
  repo.write({ 'b.txt': 'changed after all\n' });
  repo.json(['claim', 'a.txt', '--agent', 'helper']);
  await row(editor, /Retry.*stale approval/).waitFor();
});

test('memory takes a selection, is searched by rank, and its links lead on', async ({
  editor,
  repo,
}) => {
  onTestFinished(() => rmSync(repo.path('.git/pair/memory'), { recursive: true, force: true }));
  const text = '[[Count to three]] explains the order. Zebra zebra zebra crossing.';
  repo.json(['memory', 'add', 'Road rules', '--text', text, '--agent', 'claude']);

  await editor.openFile('a.txt');
  await editor.page.keyboard.press('ControlOrMeta+a');
  await editor.run('Pair: Add to Memory');
  await enter(editor, 'About a.txt', 'Count to three');
  await pickAs(editor, 'Kind', 'Rule');
  await expect.poll(() => editor.activeTab.innerText()).toMatch(/count/i);
  expect(repo.json(['memory', 'get', 'Count to three'])).toMatchObject({
    kind: 'rule',
    author: 'human',
    paths: ['a.txt'],
    text: 'one\ntwo\nthree',
  });

  await editor.run('Pair: Search Memory');
  await enter(editor, 'Search Memory', 'where do zebras cross?');
  await expect.poll(() => editor.activeTab.innerText()).toMatch(/road/i);
  const link = editor.page.locator('.detected-link', { hasText: 'Count' }).first();
  await link.click({ modifiers: ['ControlOrMeta'] });
  await expect.poll(() => editor.activeTab.innerText()).toMatch(/count/i);
});
