import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { PAIR_BIN } from '../support/scratch.mjs';
import {
  agentAtWork,
  bareStage,
  checkoutState,
  FILES,
  linesBy,
  participants,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';
import { HOST_NAMES } from './support/provision.mjs';

const holders = (stage) =>
  stage.json(['status']).claims.map(({ agent, paths }) => `${agent}: ${paths}`);
const names = (stage) => participants(stage).map(({ name }) => name);

describe.each(HOST_NAMES)('%s', (host) => {
  const test = testWith(host);

  test('two sessions are told apart, credited with their lines and kept from harm', async () => {
    // Every host is wired, so that one's wiring would show if it broke another.
    const stage = stageFor(HOST_NAMES);
    await agentAtWork(stage, host);
    const b = await stage.agent(host);
    const before = checkoutState(stage);
    expect(await b.edit('src/a.js', "  return 'by A';", "  return 'by B';")).toContain(REFUSED);
    expect(await b.shell('echo x > src/new.js')).toContain(REFUSED);
    expect(checkoutState(stage)).toEqual(before);

    await b.edit('src/a.js', "  return 'second';", "  return 'by B';");
    await b.shell("sed -i 's/1/2/' src/b.js");
    const added = (name) => linesBy(stage, name).filter((line) => line.startsWith('+'));
    expect(added(host)).toEqual(["+  return 'by A';", '+export const made = "by A";']);
    expect(added(`${host}-2`)).toEqual(["+  return 'by B';", '+export const b = 2;']);
    expect(stage.pair(['doctor']).stdout).toMatch(/A hook last fired/);
    expect(stage.pair(['doctor']).stdout).not.toMatch(/unguarded/i);
  });

  test('hooks, tools and shell are one participant, whose holds end when it dies', async () => {
    const stage = stageFor([host]);
    const agent = await stage.agent(host, { prompt: 'Tidy up.' });
    await agent.mcp('claim', { paths: ['src/a.js'] });
    await agent.shell('pair claim src/b.js');
    expect(
      await agent.edit('src/b.js', 'export const b = 1;', 'export const b = 2;'),
    ).not.toContain(REFUSED);
    expect(participants(stage)).toMatchObject([
      { name: host, isGuarded: true, prompt: 'Tidy up.' },
    ]);
    expect(holders(stage).join()).toMatch(new RegExp(`^${host}: src/a.js,(${host}: )?src/b.js$`));

    await agent.kill();
    await expect.poll(() => holders(stage)).toEqual([]);
  });

  test('a resumed session is the same participant', async () => {
    const stage = stageFor([host]);
    const first = await agentAtWork(stage, host);
    await first.quit();
    await expect
      .poll(() => participants(stage).filter(({ presence }) => presence !== 'gone'))
      .toEqual([]);

    const resumed = await stage.agent(host, { resume: true });
    expect(await resumed.mcp('claim', { paths: ['src/b.js'] })).toContain(`as ${host}.`);
    expect(await resumed.shell('pair diff --mine')).toContain('by A');
    expect(names(stage)).toEqual([host]);
  });

  test('is guarded in a subfolder, under a chosen name, with its settings tracked', async () => {
    const tracked = ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json'];
    const files = { ...FILES, ...Object.fromEntries(tracked.map((path) => [path, '{}\n'])) };
    const stage = bareStage([host], {
      ...files,
      '.codex/config.toml': '',
      '.mcp.json': '{"mcpServers":{}}',
    }).setUp();
    expect(stage.git('status', '--porcelain')).toBe('');
    stage.json(['claim', 'src/a.js', '--agent', 'holder']);

    const agent = await stage.agent(host, { cwd: 'src', env: { PAIR_AGENT: 'tidier' } });
    expect(await agent.shell('rm a.js')).toContain(REFUSED);
    expect(await agent.mcp('claim', { paths: ['b.js'] })).toContain('as tidier.');
    expect(names(stage)).toEqual(['holder', 'tidier']);
  });

  test('works with shared wiring, and goes on once Pair and then its launcher are gone', async () => {
    const stage = bareStage([host]).setUp(['--shared']);
    const agent = await agentAtWork(stage, host);
    expect(linesBy(stage, host)).toContain("+  return 'by A';");
    await agent.kill();

    const launcher = join(stage.home, '.local/share/pair/bin/pair');
    writeFileSync(launcher, readFileSync(launcher, 'utf8').replaceAll(PAIR_BIN, '/gone/pair.js'));
    const undisturbed = await stage.agent(host);
    expect(await undisturbed.shell('expr 600 + 42')).toContain('642');
    await undisturbed.quit();
    expect(undisturbed.console.screen()).not.toMatch(
      /hook.{0,30}(error|failed)|"status":"failed"|MCP issues/i,
    );

    rmSync(launcher);
    const unguarded = await stage.agent(host);
    await unguarded.edit('src/b.js', 'export const b = 1;', 'export const b = 2;');
    expect(stage.read('src/b.js')).toContain('2');
  });
});

describe.each(['claude', 'gemini'])('%s, whose wiring lies in the home,', (host) => {
  testWith(host)('does not load Pair in another repository', async () => {
    const stage = stageFor([host]);
    stage.git('init', '-q', '../other');
    const agent = await stage.agent(host, { cwd: '../other' });
    await agent.shell('touch x');
    expect(agent.tools.join()).not.toContain('pair');
    expect(stage.git('-C', '../other', 'status', '--porcelain', '--ignored')).toBe('?? x\n');
  });
});

for (const [host, act, isInteractive] of [
  ['claude', 'compact', false],
  ['claude', 'clear', false],
  ['gemini', 'clear', true],
]) {
  testWith(host, 'terminal')(`${host} stays one participant through /${act}`, async () => {
    const stage = stageFor([host]);
    const agent = await agentAtWork(stage, host, { isInteractive });
    await agent.mcp('claim', { paths: ['src/b.js'] });
    await agent.endTurn();
    await agent[act]();

    await agent.prompt('Go on.');
    expect(await agent.shell('pair diff --mine')).toContain('by A');
    await agent.mcp('claim', { paths: ['src/b.js'] });
    expect(participants(stage)).toMatchObject([{ name: host, prompt: 'Go on.' }]);
    expect(holders(stage)).toEqual([`${host}: src/b.js`]);
  });
}

testWith('claude', 'codex')(
  'Claude Code and Codex share a file, and each commits its own lines',
  async () => {
    const stage = stageFor(['claude', 'codex']);
    const claude = await agentAtWork(stage, 'claude');
    const codex = await stage.agent('codex');
    expect(await codex.shell('git checkout -- .')).toContain(REFUSED);
    await codex.edit('src/a.js', "  return 'second';", "  return 'by Codex';");
    expect(await claude.shell('git commit -am all')).toContain(REFUSED);

    await claude.shell('pair commit -m "By Claude"');
    expect(stage.git('show', 'HEAD:src/a.js')).toMatch(/by A.*'second'/s);
    expect(linesBy(stage, 'codex')).toEqual(["-  return 'second';", "+  return 'by Codex';"]);
    expect(await claude.shell('git stash')).toContain(REFUSED);
  },
);
