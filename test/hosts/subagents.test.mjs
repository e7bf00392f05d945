// Two subagents of one session, side by side.
import { expect } from 'vitest';
import { A_JS, linesBy, participants, REFUSED, stageFor, testWith } from './support/fixtures.mjs';

const TEAMS = {
  isInteractive: true,
  env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' },
  flags: ['--teammate-mode', 'in-process'],
};

for (const [title, host, options] of [
  ['subagents of claude', 'claude'],
  [
    'subagents of codex',
    'codex',
    { flags: ['-c', 'mcp_servers.pair.default_tools_approval_mode="approve"'] },
  ],
  ['subagents of copilot', 'copilot'],
  ['teammates of claude', 'claude', TEAMS],
]) {
  testWith(host, ...(options === TEAMS ? ['terminal'] : []))(
    `${title} each have their own work and mail`,
    async () => {
      const stage = stageFor([host]);
      const parent = await stage.agent(host, options);
      await parent.edit('src/b.js', 'export const b = 1;', 'export const b = "parent";');
      const one = await parent.spawn('Fix the parser', options === TEAMS ? { name: 'parser' } : {});
      await one.edit('src/a.js', "  return 'first';", "  return 'one';");
      const two = await parent.spawn('Write the docs', options === TEAMS ? { name: 'docs' } : {});
      await two.edit('src/a.js', "  return 'second';", "  return 'two';");
      expect(participants(stage)).toMatchObject([
        { name: host },
        { name: `${host}.1`, parent: host, prompt: expect.stringMatching(/^fix the parser/i) },
        { name: `${host}.2`, parent: host, prompt: expect.stringMatching(/^write the docs/i) },
      ]);

      expect(await two.shell('git checkout -- .')).toContain(REFUSED);
      expect(
        await one.edit('src/b.js', 'export const b = "parent";', 'export const b = 2;'),
      ).not.toContain(REFUSED);

      stage.json(['--agent', 'peer', 'say', 'For the parent.', '--to', host]);
      const ask = (agent) => agent.shell('pair status');
      const who = (replies) => replies.map((text) => /You are (\S+)\. /.exec(text)?.[1]);
      const names = [`${host}.1`, `${host}.2`];
      expect(who(await Promise.all([one, two].map(ask)))).toEqual(names);
      expect(who(await Promise.all([one, two].map((each) => each.mcp('status'))))).toEqual(names);
      expect(await parent.shell('true')).toContain('For the parent.');
      expect(who([await parent.mcp('status'), await ask(parent)])).toEqual([host, host]);

      // Codex's sandbox keeps a command from writing to the git folder.
      await (host === 'codex'
        ? two.mcp('commit', { message: 'Two' })
        : two.shell('pair commit -m Two'));
      expect(stage.git('show', 'HEAD:src/a.js')).toBe(A_JS.replace("'second'", "'two'"));
      expect(stage.git('status', '--porcelain')).toBe(' M src/a.js\n M src/b.js\n');

      one.finish();
      await expect.poll(() => linesBy(stage, host)).toContain("+  return 'one';");
      expect(participants(stage).map(({ name }) => name)).toEqual([host, `${host}.2`, 'peer']);
    },
  );
}
