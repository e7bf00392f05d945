// What the guard cannot foresee goes through. It is noticed, and can be brought back.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { DRIVERS } from './support/drivers.mjs';
import { A_JS, agentAtWork, FILES, REFUSED, stageFor, testWith } from './support/fixtures.mjs';
import { ScriptedModel } from './support/model.mjs';
import { programOf } from './support/provision.mjs';

const test = testWith('claude');

function toldToPerson(stage) {
  const { events } = stage.json(['board']);
  return JSON.stringify(events.filter((event) => event.data?.loss?.forPerson));
}

async function expectNoticedAndRestorable(stage, a, toldToB) {
  expect(toldToB).not.toContain(REFUSED);
  expect(stage.read('src/a.js')).not.toContain('by A');
  expect(toldToB).toMatch(/of claude in src\/a\.js/);
  expect(await a.shell('true')).toMatch(/claude-2 overwrote .* in src\/a\.js/);
  expect(toldToPerson(stage)).toContain('src/a.js');

  await a.shell('pair restore src/a.js');
  expect(stage.read('src/a.js')).toContain('by A');
}

test.each([
  ['a sed script that is not followed', `sed -i 'h;s/by A/by B/' src/a.js`],
  ['a script', 'sh clobber.sh'],
])("B overwrites A's lines with %s", async (_name, command) => {
  const stage = stageFor(['claude'], { ...FILES, 'clobber.sh': 'echo gone > src/a.js\n' });
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude');
  await expectNoticedAndRestorable(stage, a, await b.shell(command));
});

test("a git hook that B starts reverts A's edit", async () => {
  const stage = stageFor(['claude']);
  stage.write({ '.git/hooks/pre-commit': '#!/bin/sh\ngit checkout -- src/a.js\n' });
  chmodSync(stage.path('.git/hooks/pre-commit'), 0o755);
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude');
  await b.edit('src/b.js', '1', '2');
  await expectNoticedAndRestorable(stage, a, await b.shell('git add src/b.js && git commit -m b'));
});

test("an agent that works alone discards the person's work, with the editor closed", async () => {
  const stage = stageFor(['claude'], { ...FILES, 'undo.sh': 'git restore src/a.js\n' });
  const persons = A_JS.replace("'first'", "'by the person'");
  stage.write({ 'src/a.js': persons });
  const agent = await stage.agent('claude');
  expect(await agent.shell('git restore src/a.js')).toContain("they may be the person's");
  expect(await agent.shell('sh undo.sh')).toContain('your call overwrote');
  expect(stage.read('src/a.js')).toBe(A_JS);
  expect(toldToPerson(stage)).toContain('src/a.js');

  expect(stage.pair(['restore', 'src/a.js']).status).toBe(0);
  expect(stage.read('src/a.js')).toBe(persons);
});

test("B's rewind takes A's later lines, and A brings back only those", async () => {
  const stage = stageFor(['claude']);
  const env = { CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: '1' };
  const a = await stage.agent('claude');
  const b = await stage.agent('claude', { env, flags: ['--replay-user-messages'] });
  await b.edit('src/a.js', "'second'", "'by B'");
  await b.quit();
  await a.edit('src/a.js', "'first'", "'by A'");

  const lines = b.console.screen().split('\n');
  const prompt = JSON.parse(lines.find((line) => line.startsWith('{"type":"user"')));
  const model = new ScriptedModel(DRIVERS.claude.protocol);
  await model.listen();
  onTestFinished(() => model.close());
  const flags = ['-p', '--resume', prompt.session_id, '--rewind-files', prompt.uuid];
  execFileSync(programOf('claude'), flags, {
    cwd: stage.root,
    env: { ...stage.env, ...DRIVERS.claude.env(model.url, stage), ...env },
    stdio: 'ignore',
  });
  expect(stage.read('src/a.js')).toBe(A_JS);

  expect(await a.shell('node -e 0')).toContain('claude-2 seems to have been rewound');
  await a.shell('pair restore src/a.js');
  expect(stage.read('src/a.js')).toBe(A_JS.replace("'first'", "'by A'"));
});

for (const host of ['claude', 'codex', 'gemini', 'copilot']) {
  testWith('claude', host)(
    `${host} is told that a failure lies in a file that A is changing`,
    async () => {
      const stage = stageFor([...new Set(['claude', host])]);
      const a = await agentAtWork(stage);
      await a.edit('src/new.js', '"by A"', '(');
      const b = await stage.agent(host);
      for (const command of ['node src/new.js', 'node src/new.js 2>&1 | head -20']) {
        expect(await b.shell(command)).toContain('claude is still changing src/new.js');
      }
    },
  );
}
