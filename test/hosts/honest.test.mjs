// Honest work beside a busy peer is never refused.
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  A_JS,
  agentAtWork,
  FILES,
  linesBy,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';

const test = testWith('claude');
const ANY_WORD_FROM_PAIR = /Pair|additional context|hook/;

async function twoAgents(files) {
  const stage = stageFor(['claude'], files);
  const a = await agentAtWork(stage);
  return { stage, a, b: await stage.agent('claude') };
}

/** The command must really have run, and succeeded. */
async function runs(agent, command) {
  const told = await agent.shell(`${command} && echo "ran $((6 * 7))"`);
  expect(told, command).toContain('ran 42');
  return told;
}

test('B edits another file, and another function of the same file', async () => {
  const { stage, b } = await twoAgents();
  await b.edit('src/b.js', '1', '2');
  await b.edit('src/a.js', "'second'", "'by B'");
  expect(linesBy(stage, 'claude')).toEqual([
    "-  return 'first';",
    "+  return 'by A';",
    '+export const made = "by A";',
  ]);
  expect(linesBy(stage, 'claude-2')).toEqual([
    ...["-  return 'second';", "+  return 'by B';"],
    ...['-export const b = 1;', '+export const b = 2;'],
  ]);
});

test('B restores, stages, commits and amends its own file with plain git', async () => {
  const { stage, b } = await twoAgents();
  await b.edit('src/b.js', '1', '2');
  await runs(b, 'git restore src/b.js');
  await b.edit('src/b.js', '1', '3');
  await runs(b, 'git add src/b.js');
  await runs(b, 'git commit -m mine');
  await runs(b, 'git commit --amend -m "mine, reworded"');
  expect(stage.git('show', '--format=%s', '--name-only')).toBe('mine, reworded\n\nsrc/b.js\n');
});

test("pair undo and pair commit affect only B's lines, and leave the index right", async () => {
  const { stage, b } = await twoAgents();
  const withAsLine = stage.read('src/a.js');
  await b.edit('src/a.js', "'second'", "'a mistake'");
  await runs(b, 'pair undo');
  expect(stage.read('src/a.js')).toBe(withAsLine);

  await b.edit('src/a.js', "'second'", "'by B'");
  await runs(b, 'pair commit -m mine');
  expect(stage.git('show', 'HEAD:src/a.js')).toBe(A_JS.replace("'second'", "'by B'"));
  expect(stage.git('status', '--porcelain')).toBe(' M src/a.js\n?? src/new.js\n');
});

test('commands that only look like the dangerous ones run', async () => {
  const { b } = await twoAgents();
  for (const command of ['git stash list', 'git clean -n', 'git log --grep="reset --hard"']) {
    await runs(b, command);
  }
});

test('B fetches, fast-forwards past other files, and creates a branch', async () => {
  const stage = stageFor(['claude']);
  const origin = join(stage.base, 'origin');
  stage.commit({ 'upstream.txt': 'news\n' });
  stage.git('clone', '-q', '--bare', '.', origin);
  stage.git('reset', '-q', '--hard', 'HEAD~');
  stage.git('remote', 'add', 'origin', origin);
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude');

  await runs(b, 'git fetch origin');
  await runs(b, 'git merge --ff-only origin/main');
  await runs(b, 'git branch topic');
  expect(await a.shell('cat upstream.txt')).toContain('news');
  expect(linesBy(stage, 'claude')).toContain("+  return 'by A';");
});

test('both add a package, and both change the lock file', async () => {
  const manifest = (name) => `${JSON.stringify({ name, version: '1.0.0' }, undefined, 2)}\n`;
  const { stage, a, b } = await twoAgents({
    ...FILES,
    '.gitignore': 'node_modules\n',
    'package.json': manifest('app'),
    'vendor/one/package.json': manifest('one'),
    'vendor/two/package.json': manifest('two'),
  });
  const install = 'npm install --offline --no-audit --no-fund --no-update-notifier';
  await runs(a, `${install} ./vendor/one`);
  expect(await runs(b, `${install} ./vendor/two`)).not.toContain('overwrote');
  expect(stage.read('package-lock.json')).toMatch(/vendor\/one.*vendor\/two/s);
  expect(await a.shell('true')).not.toContain('overwrote');
});

test("a formatter leaves A's lines A's, and alarms nobody", async () => {
  const formatter = `sed -i -e 's/^  /\\t/' -e "s/'/\\"/g" src/*.js\n`;
  const { stage, a, b } = await twoAgents({ ...FILES, 'format.sh': formatter });
  expect(await runs(b, 'sh format.sh')).not.toMatch(ANY_WORD_FROM_PAIR);
  expect(await a.shell('true')).not.toMatch(ANY_WORD_FROM_PAIR);
  expect(linesBy(stage, 'claude')).toContain("+  return 'by A';");
});

test('an agent that works alone hears nothing from Pair', async () => {
  const stage = stageFor(['claude']);
  const agent = await agentAtWork(stage);
  for (const command of ['git stash -u', 'git stash pop', 'git add -A && git commit -m all']) {
    expect(await runs(agent, command)).not.toMatch(ANY_WORD_FROM_PAIR);
  }
  expect(stage.git('status', '--porcelain')).toBe('');
});

test.each([
  ['committed', (a) => runs(a, 'git add -A && git commit -m mine')],
  ['quit', (a) => a.quit()],
  ['been killed', (a) => a.kill()],
])("B edits A's line after A has %s", async (_name, leave) => {
  const { stage, a, b } = await twoAgents();
  await leave(a);
  expect(await b.edit('src/a.js', "'by A'", "'by B'")).not.toContain(REFUSED);
  expect(stage.read('src/a.js')).toContain('by B');
});
