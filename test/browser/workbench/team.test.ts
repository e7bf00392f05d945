import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Team } from '../../support/team.mjs';
import { agentIn, badgeOf, test } from './fixture';

const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];
const row = (editor, hasText) => editor.treeRows.filter({ hasText });
const dialogButton = (editor, name) => editor.dialog.getByRole('button', { name, exact: true });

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
  const settings = { 'pair.tasks.programs': planted, 'pair.notifications.tasks': true };
  repo.write({ '.vscode/settings.json': JSON.stringify(settings) });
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
  await enter(editor, 'A branch for the task', 'retry');

  await expect.poll(() => starts().length).toBe(2);
  expect(repo.json(['branches']).branches).toMatchObject([{ name: 'retry', members: ['helper'] }]);
  const [driver, navigator] = starts().sort((a, b) => a.name.length - b.name.length);
  const [{ id, ...task }] = repo.json(['task', 'list']);
  expect(task).toMatchObject({ title: request, driver: 'helper', navigator: 'helper-2' });
  expect(driver.args).toEqual([expect.stringContaining(request.replace('{', '\\{'))]);
  expect(navigator.args[0]).toContain(`You are helper-2, the navigator of task ${id}`);
  expect(existsSync(repo.path('ran'))).toBe(false);
  const panes = editor.page.locator('.terminal-split-pane:visible');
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
  await row(editor, 'helper (driver), helper-2 (navigator)').waitFor();
  // The last step is the escalation, and the one before it has the diff.
  await expect
    .poll(async () => {
      await editor.page.keyboard.press('End');
      return row(editor, /^helper-2 escalated/).count();
    })
    .toBe(1);
  for (const key of ['End', 'ArrowUp', 'Enter']) await editor.page.keyboard.press(key);
  await editor.page.locator('.view-line', { hasText: '+retries' }).waitFor();
  await row(editor, /^helper-2 escalated/).hover();
  await editor.page.mouse.wheel(0, -1000);

  await row(editor, 'The review of helper is stuck').click();
  await dialogButton(editor, 'Open frozen diff').waitFor();
  await dialogButton(editor, 'Approve').click();
  await row(editor, /Retry.*approved/).waitFor();
  expect(lastEvent(repo)).toMatchObject({ agent: 'human', to: 'helper' });
  await badge.waitFor({ state: 'hidden' });
  repo.write({ 'b.txt': 'changed after all\n' });
  await row(editor, /Retry.*stale approval/).waitFor();
  expect(await editor.toasts.filter({ hasText: 'Task approved: Retry' }).count()).toBe(1);
  await editor.run('Pair: Show Timeline');
  await pickAs(editor, 'Which task?', 'stale approval');
  await editor.page.locator('.view-line', { hasText: /stale.approval/ }).waitFor();
});

test("an author's changes go to another agent, whose blocker is answered in words", async ({
  editor,
  repo,
}) => {
  await (await agentIn(repo, 'claude')).edit('a.txt', 'two', 'TWO');
  const blocker = repo.json(['say', 'Which key?', '--kind', 'blocker', '--agent', 'codex']);
  await editor.showSidebar();
  await row(editor, /claude.*1 file/).waitFor();
  await editor.run('Pair: Have Another Agent Review This');
  await enter(editor, 'What should the reviewer know', 'Mind the case');
  await pickAs(editor, 'The reviewer', 'codex');
  await expect.poll(() => lastEvent(repo)).toMatchObject({ to: 'codex', text: 'Mind the case' });
  const [{ id, driver }] = repo.json(['task', 'list']);
  expect(driver).toBe('claude');
  expect(repo.pair(['task', 'diff', id]).stdout).toContain('-two\n+TWO');

  await editor.run('Pair: Answer a Decision');
  await editor.dialog.getByText('Which key?').waitFor();
  await editor.page.keyboard.press('Enter');
  await enter(editor, 'Which key?', 'The staging one');
  await expect
    .poll(() => lastEvent(repo))
    .toMatchObject({ kind: 'answer', replyTo: blocker.id, text: 'The staging one' });
});

test('memory takes a selection, is searched, and its links lead on', async ({ editor, repo }) => {
  const text = '[[Count to three]] explains the order. Zebra zebra zebra crossing.';
  repo.json(['memory', 'add', 'Road rules', '--text', text, '--agent', 'claude']);

  await editor.openFile('a.txt');
  await editor.page.keyboard.press('ControlOrMeta+a');
  await editor.run('Pair: Add to Memory');
  await enter(editor, 'About a.txt', 'Count to three');
  await pickAs(editor, 'Kind', 'Rule');
  await pickAs(editor, 'Which paths is it about?', 'a.txt');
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

test('sync starts after its disclosure, and a remote claim only warns', async ({
  editor,
  repo,
}) => {
  const team = await Team.on('path');
  repo.git('remote', 'add', 'origin', team.url);
  onTestFinished(() => {
    repo.pair(['sync', 'off']);
    repo.git('remote', 'remove', 'origin');
    team.remove();
  });
  const [dev] = await team.joined(['dev']);
  await dev.as('claude', 'claim', 'b.txt');
  await dev.sync();

  await editor.run('Pair: Turn Sync On');
  await editor.page.getByPlaceholder('What may leave').waitFor();
  await editor.page.keyboard.press('Enter');
  await editor.page.getByText('Whoever can push to the remote can forge it').waitFor();
  expect(repo.json(['sync', 'status']).isOn).toBe(false);
  await dialogButton(editor, 'Turn Sync On').click();
  await badgeOf(editor, 'b.txt').not.toBe('');
  await editor.statusItem.locator('.codicon-cloud').waitFor();

  repo.json(['say', 'Sent by the editor', '--agent', 'codex']);
  await expect
    .poll(() => dev.sync().then(() => dev.arrived()))
    .toContain('codex@test: Sent by the editor');

  await editor.showSidebar();
  // It is no child of a repository's row, as it would be if sync's own had been opened too.
  expect(await row(editor, /claude@dev.*remote/).getAttribute('aria-level')).toBe('1');
  await editor.tidy();

  await editor.openFile('b.txt');
  await editor.page.keyboard.type('x');
  await editor.toasts.filter({ hasText: 'claude@dev has claimed b.txt in another' }).waitFor();
  await editor.run('Pair: Release by Force');
  await editor.toasts.filter({ hasText: 'There is no claim to release' }).waitFor();
  await editor.run('Pair: Turn Sync Off');
  await editor.statusItem.locator('.codicon-cloud').waitFor({ state: 'detached' });
});
