// What the guard cannot foresee goes through. It is noticed, and can be brought back.
import { chmodSync } from 'node:fs';
import { expect } from 'vitest';
import { A_JS, agentAtWork, FILES, REFUSED, stageFor, testWith } from './support/fixtures.mjs';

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
  ['sed', `sed -i 's/by A/by B/' src/a.js`],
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
  const stage = stageFor(['claude']);
  const persons = A_JS.replace("'first'", "'by the person'");
  stage.write({ 'src/a.js': persons });
  const agent = await stage.agent('claude');
  expect(await agent.shell('git restore src/a.js')).not.toContain(REFUSED);
  expect(stage.read('src/a.js')).toBe(A_JS);
  expect(toldToPerson(stage)).toContain('src/a.js');

  expect(stage.pair(['restore', 'src/a.js']).status).toBe(0);
  expect(stage.read('src/a.js')).toBe(persons);
});
