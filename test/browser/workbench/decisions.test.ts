import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from './fixture';

const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];
const dialogButton = (editor, name) => editor.dialog.getByRole('button', { name, exact: true });

/** As Pair itself does it, for a loop or after an exchange. */
function raise(repo, decision, text, about) {
  const event = { ts: new Date(), agent: 'pair', kind: 'decision', to: 'human', text };
  const line = JSON.stringify({ ...event, data: { decision, about } });
  appendFileSync(repo.path('.pair/board.jsonl'), `${line}\n`);
}

function remember(repo, title, text) {
  return repo.json(['memory', 'add', title, '--text', text, '--agent', 'claude']).id;
}

test('a loop is resumed from its toast', async ({ editor, repo }) => {
  repo.json(['say', 'Ping', '--agent', 'claude']);
  raise(repo, 'loop', 'They only talk.');
  const toast = editor.toasts.filter({ hasText: 'Waking is paused: They only talk.' });
  await toast.getByRole('button', { name: 'Answer' }).click();
  await dialogButton(editor, 'Resume').click();
  await expect.poll(() => lastEvent(repo)).toMatchObject({ agent: 'human', text: 'resume' });
});

test('the entries of a conflict and of a proposal are shown before the answer', async ({
  editor,
  repo,
}) => {
  repo.json(['say', 'Hello', '--agent', 'claude']);
  const text = 'Prices are whole cents everywhere in the shop.';
  const [entry, copy] = ['Use cents', 'Use cents please'].map((title) =>
    remember(repo, title, text),
  );
  raise(repo, 'conflict', 'Edited twice.', { entry, copy });
  await editor.showSidebar();

  async function showThenAnswer(hasText, choice) {
    const row = editor.treeRows.filter({ hasText });
    await row.click();
    await dialogButton(editor, 'Show').waitFor();
    await editor.page.keyboard.press('Enter');
    await expect.poll(() => editor.activeTab.innerText()).toMatch(/Use cents.* ↔ Use cents/);
    await editor.page.keyboard.press('F6');
    await editor.activeTab.waitFor({ state: 'detached' });
    await row.click();
    await dialogButton(editor, choice).click();
    await row.waitFor({ state: 'detached' });
  }
  await showThenAnswer('Both versions were kept', 'Dismiss');
  await editor.run('Pair: Tidy Memory');
  await showThenAnswer('Proposal', 'Apply');
  expect(repo.json(['memory', 'search', 'cents'])).toHaveLength(1);
});
