// Agents in two worktrees of one repository.
import { expect } from 'vitest';
import {
  agentAtWork,
  bareStage,
  participants,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';

testWith('claude')('claude --worktree joins the team of the main checkout', async () => {
  const stage = stageFor(['claude']);
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude', { flags: ['--worktree', 'side'] });
  const side = '.claude/worktrees/side';
  expect(await b.shell('pair status')).toMatch(
    /You are claude-2.*claude \(working, in worktree repo/s,
  );
  expect(await b.shell('pair doctor')).toContain('A hook last fired');
  expect(stage.pair(['doctor'], { cwd: stage.path(side) }).status).toBe(0);

  await b.mcp('say', { text: 'Hello from the side.', to: 'claude' });
  expect(await a.shell('true')).toContain('Hello from the side.');
  expect(await b.edit(`${side}/src/a.js`, "  return 'first';", "  return 'by B';")).toContain(
    'claude has changed the same lines',
  );
  expect(await a.shell('true')).toContain('claude-2 has changed the same lines');

  await b.shell('git stash');
  expect(await a.shell('git stash pop')).toContain(REFUSED);
  expect(await b.shell('git stash pop')).not.toContain(REFUSED);
});

testWith('claude')('a subagent in a worktree of its own stays under its parent', async () => {
  const stage = stageFor(['claude']);
  const parent = await agentAtWork(stage);
  const subagent = await parent.spawn('Try it apart', { isolation: 'worktree' });
  expect(await subagent.shell('pair status')).toContain('You are claude.1.');
  expect(participants(stage)).toMatchObject([
    { name: 'claude', presence: 'working' },
    { name: 'claude.1', parent: 'claude', worktree: expect.stringContaining('.claude/worktrees') },
  ]);
  subagent.finish();
  await expect.poll(() => participants(stage)).toHaveLength(1);
});

for (const host of ['codex', 'copilot', 'gemini']) {
  testWith(host)(`one setup guards ${host} in a linked worktree`, async () => {
    const stage = bareStage([host]);
    stage.git('worktree', 'add', '-q', '../side');
    stage.setUp();
    const agent = await stage.agent(host, { cwd: '../side' });
    expect(participants(stage)).toMatchObject([{ name: host, isGuarded: true }]);

    // Codex's sandbox cannot write to the main checkout.
    await agent.shell('pair say "From the side."');
    expect(stage.read('.pair/board.jsonl')).toContain('From the side.');
  });
}
