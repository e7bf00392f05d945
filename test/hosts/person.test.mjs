// Where the person has a say: asks, passes and pauses.
import { expect } from 'vitest';
import {
  A_JS,
  agentAtWork,
  participants,
  REFUSED,
  stageFor,
  testWith,
} from './support/fixtures.mjs';

const test = testWith('claude', 'terminal');
const DISCARD = 'git restore src/a.js';

const decisionIn = (told) => /decide (\S+) allow/.exec(told)[1];

async function withIdleAuthor() {
  const stage = stageFor(['claude']);
  const a = await agentAtWork(stage);
  await a.endTurn();
  expect(participants(stage)).toMatchObject([{ name: 'claude', presence: 'idle' }]);
  return { stage, a };
}

test("discarding an idle agent's work brings up Claude Code's own prompt", async () => {
  const { stage } = await withIdleAuthor();
  const b = await stage.agent('claude', { isInteractive: true });
  const finished = b.shell(DISCARD);
  await b.console.sees('would discard the uncommitted work of claude');
  expect(stage.read('src/a.js')).toContain('by A');

  await b.console.choose('1. Yes');
  await finished;
  expect(stage.read('src/a.js')).toBe(A_JS);
});

test('a headless session raises a decision instead, even one started from an interactive one', async () => {
  const { stage } = await withIdleAuthor();
  const env = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1' };
  const b = await stage.agent('claude', { env });
  const told = await b.shell(DISCARD);
  expect(told).toContain('The person has been asked');
  expect(await stage.person('decide')).toContain(DISCARD);

  expect(await stage.person('decide', decisionIn(told), 'allow')).toContain('exit 0');
  await b.shell(DISCARD);
  expect(stage.read('src/a.js')).toBe(A_JS);
});

test("an edit of an idle agent's line goes through, and its owner hears of it", async () => {
  const { stage, a } = await withIdleAuthor();
  const b = await stage.agent('claude');
  expect(await b.edit('src/a.js', "'by A'", "'by B'")).not.toContain(REFUSED);
  expect(await a.prompt('Go on.')).toMatch(/claude-2 .* src\/a\.js/);
});

test('only the person can pass a refused call, and only once', async () => {
  const stage = stageFor(['claude']);
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude');
  const id = decisionIn(await b.shell(DISCARD));
  expect(await b.shell(`pair decide ${id} allow`)).toMatch(/Only the person/);
  expect(await b.shell(DISCARD)).toContain(REFUSED);

  expect(await stage.person('decide', id, 'allow')).toContain('exit 0');
  await b.shell(DISCARD);
  expect(stage.read('src/a.js')).toBe(A_JS);

  await a.edit('src/a.js', "'first'", "'by A again'");
  expect(await b.shell(DISCARD)).toContain(REFUSED);
});

test('only the person can pause refusals, and recording goes on meanwhile', async () => {
  const stage = stageFor(['claude']);
  const a = await agentAtWork(stage);
  const b = await stage.agent('claude');
  expect(await b.shell('pair pause')).toMatch(/Only the person/);
  expect(await b.shell(DISCARD)).toContain(REFUSED);

  expect(await stage.person('pause')).toContain('exit 0');
  expect(stage.pair(['doctor']).stdout).toContain('Refusals are paused');
  await b.shell(DISCARD);
  expect(stage.read('src/a.js')).toBe(A_JS);

  await stage.person('pause', '0');
  await a.shell('pair restore src/a.js');
  expect(stage.read('src/a.js')).toContain('by A');
  expect(await b.shell(DISCARD)).toContain(REFUSED);
});
