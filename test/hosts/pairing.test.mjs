// Messages, waking and reviews between real hosts.
import { describe, expect } from 'vitest';
import { participants, REFUSED, stageFor, testWith } from './support/fixtures.mjs';

const WAKE = 'Pair: a message for you has arrived';

function tell(stage, to, text) {
  return stage.json(['say', text, '--kind', 'question', '--to', to, '--agent', 'peer']);
}

function becomesIdle(stage, name) {
  const presence = () => participants(stage).find((each) => each.name === name)?.presence;
  return expect.poll(presence).toBe('idle');
}

describe.each(['claude', 'codex'])('%s', (host) => {
  testWith(host, 'terminal')(
    'is woken when idle, once for several messages, time after time',
    async () => {
      const stage = stageFor([host]);
      const agent = await stage.agent(host, { isInteractive: true, prompt: 'Stand by.' });
      for (const round of [1, 2]) {
        await agent.endTurn();
        await becomesIdle(stage, host);
        tell(stage, host, `First of round ${round}`);
        tell(stage, host, `Second of round ${round}`);

        const told = (await agent.listen()) + (await agent.shell('true'));
        expect(told.split(WAKE)).toHaveLength(2);
        expect(told.match(/(First|Second) of round \d/g)).toEqual([
          `First of round ${round}`,
          `Second of round ${round}`,
        ]);
      }
      expect(participants(stage)).toContainEqual(
        expect.objectContaining({ name: host, prompt: 'Stand by.' }),
      );
      expect(stage.pair(['doctor']).stdout).not.toContain('went through unguarded');
    },
  );

  testWith(host)('when headless, exits at the end of its turn and promises no wake', async () => {
    const stage = stageFor([host]);
    const agent = await stage.agent(host);
    stage.json(['claim', 'x', '--agent', 'peer']);
    const reply = agent.mcp('review', { action: 'ask', kind: 'plan', text: 'A plan', to: 'peer' });
    await expect.poll(() => stage.pair(['board']).stdout).toContain('A plan');
    stage.json(['review', 'answer', 'agree', 'Sound', '--agent', 'peer']);
    expect(await reply).toContain('Sound');
    await agent.quit();
  });
});

testWith('claude', 'terminal')('Claude Code is woken before it has had a prompt', async () => {
  const stage = stageFor(['claude']);
  const agent = await stage.agent('claude', { isInteractive: true, prompt: null });
  await becomesIdle(stage, 'claude');
  tell(stage, 'claude', 'Are you there?');
  expect(await agent.listen()).toContain('Are you there?');
});

describe.each(['claude', 'codex', 'gemini', 'copilot'])('%s at work', (host) => {
  testWith(host)(
    'gets a message with its next tool call, once, and one that is late before it stops',
    async () => {
      const stage = stageFor([host]);
      const agent = await stage.agent(host);
      tell(stage, host, 'Which port?');
      expect(await agent.shell('true')).toContain('Which port?');
      expect(await agent.shell('true; true')).not.toContain('Which port?');

      tell(stage, host, 'One more thing');
      expect(await agent.call({ text: 'Finished.' })).toContain('One more thing');
    },
  );
});

testWith(
  'claude',
  'codex',
  'terminal',
)('Claude Code and Codex go through plan, objection, fix, approval and swap', async () => {
  const stage = stageFor(['claude', 'codex']);
  stage.json(['setup', '--link']);
  const codex = await stage.agent('codex', { isInteractive: true, prompt: 'Navigate.' });
  const claude = await stage.agent('claude', { isInteractive: true, prompt: 'Drive.' });
  const handOver = async (from, to) => {
    const [told] = await Promise.all([to.listen(), from.endTurn()]);
    return told;
  };

  await claude.mcp('task', {
    action: 'add',
    text: 'Fix first()',
    driver: 'claude',
    navigator: 'codex',
  });
  await claude.mcp('task', { action: 'take' });
  expect(await codex.shell('true')).toContain('navigator');
  await codex.endTurn();

  expect(
    await claude.mcp('review', { action: 'ask', kind: 'plan', text: 'Rewrite it all' }),
  ).toContain('End your turn');
  expect(await handOver(claude, codex)).toContain('Rewrite it all');
  await becomesIdle(stage, 'claude');
  expect(await codex.write('src/b.js', 'mine\n')).toContain(REFUSED);
  await codex.mcp('review', {
    action: 'answer',
    verdict: 'object',
    issues: ['Change one line only'],
  });
  expect(await handOver(codex, claude)).toContain('Change one line only');
  await becomesIdle(stage, 'codex');

  await claude.edit('src/a.js', "'first'", "'fixed'");
  await claude.mcp('task', { action: 'done', text: 'One line', tested: 'By eye' });
  const brief = await handOver(claude, codex);
  await becomesIdle(stage, 'claude');
  expect(stage.read(/\.pair\/attachments\/[\w.-]*\w/.exec(brief)[0])).toContain(
    "+  return 'fixed';",
  );
  await codex.mcp('review', { action: 'answer', verdict: 'agree' });
  expect(await handOver(codex, claude)).toContain('approved');
  await becomesIdle(stage, 'codex');

  await claude.mcp('task', { action: 'swap', text: 'Your turn for second()' });
  expect(await handOver(claude, codex)).toContain('Your turn for second()');
  await codex.edit('src/a.js', "  return 'second';", "  return 'fixed too';");
  expect(stage.read('src/a.js')).toMatch(/'fixed'.*'fixed too'/s);
  expect(stage.json(['task', 'list'])).toMatchObject([{ driver: 'codex', navigator: 'claude' }]);
});
