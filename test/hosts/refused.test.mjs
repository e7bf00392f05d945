// Two real Claude Code sessions that call no Pair tool. A is in mid-turn, and B is careless.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  A_JS,
  agentAtWork,
  checkoutState,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';

const test = testWith('claude');

async function expectRefused(stage, act) {
  const before = checkoutState(stage);
  const told = await act();
  expect(told).toContain(REFUSED);
  expect(checkoutState(stage)).toEqual(before);
  return told;
}

const DISCARDS = [
  'git reset --hard',
  'git stash -u',
  'git checkout -- .',
  'git restore src/a.js',
  'git clean -fd',
];
const spellingsOf = (command) => [
  command,
  `git status && ${command}; echo done`,
  `bash -c '${command}'`,
  `cd src && ${command.replace('src/', '')}`,
];

test.each([
  ...DISCARDS.map((command) => [command, spellingsOf(command)]),
  ['a branch switch', ['git switch side', 'git checkout side']],
  [
    'overwriting or deleting from the shell',
    [
      'echo x > src/a.js',
      "cat > src/a.js <<'EOF'\nx\nEOF",
      'cp src/b.js src/a.js',
      'mv src/b.js src/a.js',
      'rm -rf src',
      'rm src/*.js',
    ],
  ],
  ['committing everything', ['git add -A && git commit -m all', 'git commit -am all']],
  ['a pull with autostash', ['git pull --rebase --autostash']],
])('%s is refused', async (_name, commands) => {
  const stage = stageFor(['claude']);
  const origin = join(stage.base, 'origin');
  stage.git('switch', '-qc', 'side');
  stage.commit({ 'side.txt': 'side\n' });
  stage.git('clone', '-q', '--bare', '.', origin);
  stage.git('switch', '-q', 'main');
  stage.git('remote', 'add', '-f', 'origin', origin);
  stage.git('branch', '-u', 'origin/side');
  await agentAtWork(stage);
  const b = await stage.agent('claude');

  for (const command of commands) {
    const told = await expectRefused(stage, () => b.shell(command));
    expect(told, command).toMatch(/claude \(working.*Rework the first function/);
  }
});

test("editing A's line, or writing the file without it, is refused", async () => {
  const stage = stageFor(['claude']);
  await agentAtWork(stage);
  const b = await stage.agent('claude');
  await expectRefused(stage, () => b.edit('src/a.js', "'by A'", "'by B'"));
  await expectRefused(stage, () => b.write('src/a.js', A_JS));
});

test('committing a shared file is refused, and the command that it offers runs', async () => {
  const stage = stageFor(['claude']);
  await agentAtWork(stage);
  const b = await stage.agent('claude', { env: { PATH: '/usr/bin:/bin' } });
  await b.edit('src/a.js', "'second'", "'by B'");
  const told = await expectRefused(stage, () => b.shell('git add src/a.js && git commit -m mine'));

  await b.shell(/only your own lines: (.*)/.exec(told)[1]);
  expect(stage.git('show', 'HEAD:src/a.js')).toBe(A_JS.replace("'second'", "'by B'"));
});

test('work done with sed has an author too', async () => {
  const stage = stageFor(['claude']);
  const a = await stage.agent('claude');
  await a.shell(`sed -i "s/'first'/'by A'/" src/a.js`);
  const b = await stage.agent('claude');
  expect(await b.shell('git reset --hard')).toContain(REFUSED);
  expect(stage.read('src/a.js')).toContain('by A');
});

test("deleting Pair's state is refused, and git clean is told how to spare it", async () => {
  const stage = stageFor(['claude']);
  await agentAtWork(stage);
  const b = await stage.agent('claude');
  expect(await expectRefused(stage, () => b.shell('git clean -fdx'))).toContain("':!.pair'");
  await expectRefused(stage, () => b.shell('rm -rf .pair'));
  await expectRefused(stage, () => b.write('.pair/claims.json', '{}'));
  expect(existsSync(stage.path('.pair/participants.json'))).toBe(true);
});
