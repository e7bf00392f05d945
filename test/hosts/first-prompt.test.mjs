// A session that starts with a prompt while a message is already waiting for it.

import { expect } from 'vitest';
import { WAKE_TEXT } from '../../src/core/messages/wake';
import { installedTerminalHosts } from '../../src/hosts/conversations';
import { participants, stageFor, testWith } from './support/fixtures.mjs';

const PROMPT = 'Take up my task.';

testWith('claude', 'terminal')('no wake overtakes or follows the first prompt', async () => {
  const stage = stageFor(['claude']);
  const { startArgs } = installedTerminalHosts(stage.env.PATH).find(
    ({ name }) => name === 'claude',
  );
  stage.json(['task', 'add', 'Retry uploads', '--driver', 'driver', '--agent', 'peer']);
  const agent = await stage.agent('claude', {
    isInteractive: true,
    prompt: null,
    flags: startArgs(PROMPT),
    env: { PAIR_AGENT: 'driver', PAIR_HAS_PROMPT: '1' },
  });

  const first = await agent.listen();
  expect(first).toContain(PROMPT);
  const wholeTurn = first + (await agent.shell('true'));
  expect(wholeTurn).toContain('Retry uploads');
  expect(wholeTurn).not.toContain(WAKE_TEXT);
  await agent.endTurn();
  await expect
    .poll(() => participants(stage).find(({ name }) => name === 'driver'))
    .toMatchObject({ presence: 'idle', prompt: PROMPT });

  // A wake that was queued at the start would come before this prompt.
  const second = await agent.prompt('Now the next thing.');
  expect(second).toContain('Now the next thing.');
  expect(second).not.toContain(WAKE_TEXT);
});
