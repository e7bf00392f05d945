import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './fixture';

test('subagents stand under their parent, and agents of other worktrees beside it', async ({
  editor,
  repo,
}) => {
  const hook = (cwd, fields) =>
    repo.pair(['hook', 'copilot'], {
      input: JSON.stringify({ cwd, timestamp: 1, hook_event_name: 'UserPromptSubmit', ...fields }),
    });
  const subagent = { session_id: 's', agent_id: 's', parent_agent_id: 'p' };
  await editor.showSidebar();
  hook(repo.root, { session_id: 'p', hook_event_name: 'SessionStart' });
  hook(repo.root, { session_id: 'p', prompt: 'Split the work' });
  hook(repo.root, { ...subagent, prompt: 'Fix the parser' });
  const edit = {
    ...subagent,
    tool_name: 'Write',
    tool_input: { path: 'b.txt', file_text: 'new\n' },
  };
  hook(repo.root, { ...edit, hook_event_name: 'PreToolUse' });
  repo.write({ 'b.txt': 'new\n' });
  hook(repo.root, { ...edit, hook_event_name: 'PostToolUse' });
  const row = editor.treeRows.filter({ hasText: /copilot\.1.*working.*1 file.*Fix the parser/ });
  expect(await row.getAttribute('aria-level')).toBe('2');

  const side = join(repo.base, 'side');
  repo.git('worktree', 'add', '-q', '--detach', side);
  try {
    hook(side, { session_id: 'other', hook_event_name: 'SessionStart' });
    hook(side, { session_id: 'other', prompt: 'Write the docs' });
    await editor.treeRows
      .filter({ hasText: /copilot-2.*working · in side · Write the docs/ })
      .waitFor();
    repo.json(['say', 'Hello from the side', '--agent', 'copilot-2'], { cwd: side });
    await editor.board.getByText('Hello from the side').waitFor();
  } finally {
    repo.git('worktree', 'remove', '--force', side);
  }

  hook(repo.root, { ...subagent, hook_event_name: 'Stop' });
  await row.waitFor({ state: 'detached' });
  await editor.treeRows.filter({ hasText: /^copilot\s*working · 1 file/ }).waitFor();
});

test('a worktree inside the window shows nothing twice', async ({ editor, repo }) => {
  await editor.showSidebar();
  repo.json(['claim', 'a.txt', '--agent', 'here']);
  const cwd = repo.path('.claude/worktrees/side');
  repo.git('worktree', 'add', '-q', '--detach', cwd);
  try {
    repo.json(['claim', 'b.txt', '--agent', 'there'], { cwd });
    // The editor's own watcher can miss a folder that is new, but not a file that it shows.
    await editor.page.keyboard.press('Control+P');
    await editor.page.locator('.quick-input-box input').fill(`${cwd}/b.txt`);
    await editor.pick('b.txt');
    await editor.treeRows.filter({ hasText: /^side$/ }).waitFor();
    repo.json(['task', 'add', 'Shared work', '--agent', 'there'], { cwd });
    repo.json(['say', 'Need a key', '--kind', 'blocker', '--agent', 'there'], { cwd });
    await editor.toasts.filter({ hasText: 'Need a key' }).first().waitFor();
    await expect
      .poll(() => editor.treeRows.filter({ hasText: /^there\s*working/ }).count())
      .toBe(1);
    expect(await editor.toasts.filter({ hasText: 'Need a key' }).count()).toBe(1);
  } finally {
    repo.git('worktree', 'remove', '--force', cwd);
  }
});
