// VS Code's runtime and OpenCode, in which one process serves many chats.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { installedTerminalHosts } from '../../src/hosts/conversations';
import {
  agentAtWork,
  checkoutState,
  linesBy,
  participants,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';
import { CHAT_HOSTS, nameOf } from './support/provision.mjs';

const holders = (stage) =>
  stage
    .json(['status'])
    .claims.flatMap(({ agent, paths }) => paths.map((path) => `${agent}: ${path}`))
    .sort();
const added = (stage, name) => linesBy(stage, name).filter((line) => line.startsWith('+'));
const presenceOf = (stage, name) => () =>
  participants(stage).find((each) => each.name === name)?.presence;
const tell = (stage, to, text) =>
  stage.json(['say', text, '--kind', 'question', '--to', to, '--agent', 'peer']);

describe.each(CHAT_HOSTS)('%s', (host) => {
  const [first, second] = [nameOf(host), `${nameOf(host)}-2`];
  const isInteractive = host !== 'vscode';
  const test = isInteractive ? testWith(host, 'terminal') : testWith(host);

  test('two chats in a window are told apart and guarded, and a new one commits a finished one', async () => {
    const stage = stageFor([host]);
    expect(stage.git('status', '--porcelain')).toBe('');
    const a = await agentAtWork(stage, host, { isInteractive });
    const b = await a.openChat('Rework the second function.');
    await a.mcp('claim', { paths: ['one'] });
    await b.mcp('claim', { paths: ['src/b.js'] });
    await a.shell('pair claim two');
    await b.shell('pair claim three');
    expect(holders(stage)).toEqual([
      `${second}: src/b.js`,
      `${second}: three`,
      `${first}: one`,
      `${first}: two`,
    ]);

    const before = checkoutState(stage);
    expect(await b.edit('src/a.js', "  return 'by A';", "  return 'by B';")).toContain(REFUSED);
    expect(await b.shell('git commit -am all')).toContain(REFUSED);
    expect(await a.shell('rm src/b.js')).toContain(REFUSED);
    expect(checkoutState(stage)).toEqual(before);

    tell(stage, second, 'Which port?');
    expect(await b.edit('src/b.js', 'b = 1', 'b = 2')).toContain('Which port?');
    expect(await b.shell("sed -i 's/second/other/' src/a.js")).not.toContain('Which port?');
    await b.mcp('commit', { message: 'By B' });
    expect(stage.git('show', 'HEAD:src/a.js')).toMatch(/'first'.*'other'/s);
    expect(added(stage, first)).toEqual(["+  return 'by A';", '+export const made = "by A";']);

    // The first chat is still at work, so a third may not commit for it.
    const early = await b.openChat('Commit all that.');
    expect(await early.shell('git add -A && git commit -m all')).toContain(REFUSED);
    a.finish();
    await expect.poll(presenceOf(stage, first)).toBe('idle');
    const c = await early.openChat('Commit this.');
    expect(await c.shell('git add -A && git commit -m all')).not.toContain(REFUSED);
    expect(stage.git('status', '--porcelain')).toBe('');

    const doctor = stage.pair(['doctor']);
    expect(doctor.stdout).toMatch(/(VS Code's agent|OpenCode): A hook last fired/);
    expect(doctor.stdout).not.toMatch(/PROBLEM|unguarded/i);
    await a.kill();
    await expect.poll(() => holders(stage)).toEqual([]);
  });

  testWith(host)('a subagent is a participant whose work passes to its chat', async () => {
    const stage = stageFor([host]);
    stage.json(['claim', 'src/held.js', '--agent', 'holder']);
    const chat = await agentAtWork(stage, host);
    const subagent = await chat.spawn('Change b', {
      waits: true,
      ...(host === 'vscode' && { mode: 'sync' }),
    });
    await subagent.edit('src/b.js', 'b = 1', 'b = 2');
    expect(await subagent.write('src/held.js', 'x')).toContain(REFUSED);
    expect(await subagent.mcp('claim', { paths: ['one'] })).toContain(`as ${first}.1.`);
    expect(await subagent.shell('pair claim two')).toContain(`as ${first}.1.`);
    expect(added(stage, `${first}.1`)).toEqual(['+export const b = 2;']);

    subagent.finish();
    await chat.listen();
    await expect.poll(() => added(stage, first)).toContain('+export const b = 2;');
    await chat.shell('pair commit -m All');
    expect(stage.git('status', '--porcelain')).toBe('');
  });
});

testWith('vscode')(
  "VS Code's chat gets a late message before it stops, and is gone once closed",
  async () => {
    const stage = stageFor(['vscode']);
    const chat = await stage.agent('vscode', { env: { AI_AGENT: '' } });
    await chat.shell('pair claim src');
    tell(stage, 'vscode', 'One more thing');
    expect(await chat.call({ text: 'Finished.' })).toContain('One more thing');
    await chat.endTurn();
    await chat.type(undefined);
    await expect.poll(() => holders(stage)).toEqual([]);
    expect(chat.console.hasEnded()).toBe(false);
  },
);

describe.each(['opencode', 'opencode2'])('%s', (host) => {
  testWith(host, 'terminal')(
    'starts with a prompt under a name, follows workdir, is woken, and outlives Pair',
    async () => {
      const stage = stageFor([host]);
      stage.json(['claim', 'src/a.js', '--agent', 'holder']);
      const { startArgs } = installedTerminalHosts(stage.env.PATH).find(
        ({ name }) => name === 'opencode',
      );
      const flags = startArgs('--help is "broken"');
      const agent = await stage.agent(host, {
        isInteractive: true,
        prompt: null,
        flags,
        env: { PAIR_AGENT: 'driver' },
      });
      expect(await agent.listen()).toContain('--help is "broken"');
      expect(await agent.shell('rm a.js', 'src')).toContain(REFUSED);

      for (const round of [1, 2]) {
        await agent.endTurn();
        await expect.poll(presenceOf(stage, 'driver')).toBe('idle');
        tell(stage, 'driver', `Round ${round}`);
        expect((await agent.listen()).match(/Round \d/g)).toEqual([`Round ${round}`]);
      }
      rmSync(join(stage.home, '.local/share/pair/bin/pair'));
      const stored = JSON.parse(stage.read('.pair/participants.json')).participants;
      process.kill(stored.find(({ name }) => name === 'driver').session.lifelines[0].pid);
      expect(await agent.shell('expr 600 + 42')).toContain('642');
    },
  );
});
