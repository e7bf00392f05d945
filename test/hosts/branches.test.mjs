// A day of three features from one checkout, each to its own branch.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { changedLines, Upstream } from '../support/upstream';
import { REFUSED, stageFor, testWith } from './support/fixtures.mjs';

const FILES = {
  'lib.js': 'exports.zero = () => 0;\n',
  'CHANGES.md': '# Changes\n\n- zero\n',
  'test/zero.js': "require('node:assert').equal(require('../lib').zero(), 0);\n",
};
const RUN_TESTS = 'for file in test/*.js; do node $file || exit 1; done';

const codeOf = (name, value) => `exports.${name} = () => ${value};`;
const testOf = (name, value) =>
  `require('node:assert').equal(require('../lib').${name}(), ${value});`;
const command = (told, start) => told.slice(told.indexOf(start)).split(/\n|\\n|"/)[0];

async function addFeature(agent, name, value) {
  await agent.edit('lib.js', codeOf('zero', 0), `${codeOf('zero', 0)}\n${codeOf(name, value)}`);
  await agent.edit('CHANGES.md', '- zero', `- zero\n- ${name}`);
  await agent.write(`test/${name}.js`, `${testOf(name, value)}\n`);
}

testWith('claude', 'codex')(
  'three agents each deliver a branch, take a review and follow upstream',
  async () => {
    const stage = stageFor(['claude', 'codex'], FILES);
    stage.commit({}, 'Set up Pair');
    const upstream = new Upstream(stage);
    // Codex asks the person before a tool that can change files, and here nobody could answer.
    const flags = ['-c', 'mcp_servers.pair.default_tools_approval_mode="approve"'];
    const [one, two, three] = [
      await stage.agent('claude'),
      await stage.agent('codex', { flags }),
      await stage.agent('claude'),
    ];

    const refusal = await one.shell('git checkout -b one');
    expect(refusal).toContain(REFUSED);
    await one.shell(command(refusal, 'pair switch'));
    expect(await two.shell('git switch -c two')).toContain('pair switch two');
    await two.mcp('branch', { action: 'switch', branch: 'two' });
    await three.shell('pair switch three');
    await addFeature(one, 'one', 1);
    await addFeature(two, 'two', 2);
    await addFeature(three, 'three', 3);

    expect(await one.shell('git commit -am one')).toContain('pair commit');
    expect(await one.shell(`pair check -- '${RUN_TESTS}'`)).toContain('Passed on one');
    await one.shell(command(await one.shell('pair commit -m one'), 'git push'));
    expect(await two.mcp('commit', { message: 'two' })).toContain('git push -u origin two');
    // Codex's sandbox reaches no remote, so the person pushes for it.
    stage.git('push', '-qu', 'origin', 'two');
    await three.shell('pair commit -m three');
    await three.shell(command(await three.shell('git push'), 'git push -u'));

    await three.edit('lib.js', codeOf('three', 3), codeOf('three', 33));
    await three.edit('test/three.js', testOf('three', 3), testOf('three', 33));
    await three.shell(
      command(await three.shell('pair commit --amend'), 'git push --force-with-lease'),
    );

    upstream.push({ 'CHANGES.md': (text) => `${text}- from upstream\n` });
    expect(await one.shell('pair pull')).toContain('main gained 1 commit');
    await one.shell('git push --force-with-lease origin one');
    upstream.merge('one');
    expect(await two.mcp('branch', { action: 'pull' })).toContain('one was merged');
    stage.git('push', '-q', '--force-with-lease', 'origin', 'two');
    expect(await one.shell('true')).toContain('one was merged');

    stage.git('fetch', '-q');
    for (const [name, value] of [
      ['two', 2],
      ['three', 33],
    ]) {
      const lines = [`- ${name}`, codeOf(name, value), testOf(name, value)].map(
        (line) => `+${line}`,
      );
      expect(changedLines(stage, `origin/main...origin/${name}`)).toEqual(lines);
      const clone = join(stage.base, name);
      stage.git('clone', '-qb', name, upstream.bare, clone);
      execFileSync('sh', ['-c', RUN_TESTS], { cwd: clone, env: stage.env });
    }
    expect(changedLines(stage, 'main~', 'main')).toEqual([
      '+- one',
      `+${codeOf('one', 1)}`,
      `+${testOf('one', 1)}`,
    ]);
    expect(stage.git('reflog', '--format=%gs')).not.toContain('checkout');
    expect(stage.git('status', '--porcelain')).toBe(
      ' M CHANGES.md\n M lib.js\n?? test/three.js\n?? test/two.js\n',
    );
  },
);
