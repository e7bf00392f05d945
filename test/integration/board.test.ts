import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';

const say = (scratch, agent, ...args) => scratch.json(['say', ...args, '--agent', agent]);
const textsOf = (events) => events.map(({ text }) => text);

test('a message keeps its kind, refs and recipient, and a reply goes to the asker', () => {
  const scratch = scratchRepo();
  const question = scratch.json(
    ['say', 'May', 'I?', '--kind', 'question', '--ref', 'a.ts', '--ref=../docs', '--agent=a'],
    { cwd: scratch.path('src') },
  );
  say(scratch, 'b', 'Yes', '--reply-to', question.id);

  expect(scratch.json(['board']).events).toMatchObject([
    { agent: 'a', kind: 'question', text: 'May I?', refs: ['src/a.ts', 'docs'] },
    { agent: 'b', kind: 'note', to: 'a', replyTo: question.id },
  ]);
  expect(scratch.pair(['say', 'x', '--reply-to', '99', '--agent', 'b']).stderr).toContain(
    'no event',
  );
  expect(say(scratch, 'b', 'x', '--to', 'typo').reach).toBe('unknown');
});

test('--only-other filters before the limit', () => {
  const scratch = scratchRepo();
  say(scratch, 'a', 'from a');
  say(scratch, 'b', 'one');
  say(scratch, 'b', 'two');
  const page = scratch.json(['board', '--only-other', '--limit', '1', '--agent', 'b']);
  expect(textsOf(page.events)).toEqual(['from a']);
});

test('wait returns each message for the caller once, and nothing else wakes it', async () => {
  const scratch = scratchRepo();
  say(scratch, 'a', 'sent before b ever ran', '--to', 'b');
  expect(textsOf(scratch.json(['wait', '--agent', 'b']).messages)).toEqual([
    'sent before b ever ran',
  ]);

  const waiter = scratch.start(['wait', '--agent', 'b', '--json']);
  say(scratch, 'a', 'a plain note');
  say(scratch, 'a', 'for someone else', '--to', 'c', '--kind', 'question');
  say(scratch, 'b', 'my own', '--kind', 'question');
  scratch.json(['claim', 'src', '--agent', 'a']);
  say(scratch, 'a', 'for you', '--to', 'B');
  expect(textsOf(JSON.parse((await waiter.done).stdout).messages)).toEqual(['for you']);

  const timedOut = scratch.pair(['wait', '--agent', 'b', '--timeout', '0.05']);
  expect([timedOut.status, timedOut.stderr]).toEqual([1, 'No message came in 0.05 s.\n']);
});

test('a mention by pair 0.1 reaches a waiter', async () => {
  const scratch = scratchRepo();
  say(scratch, 'b', 'here');
  const waiter = scratch.start(['wait', '--agent', 'b']);
  for (const text of ['not @both', 'over to you, @b.']) {
    const event = { ts: new Date().toISOString(), agent: 'old', kind: 'note', text };
    appendFileSync(scratch.path('.pair/board.jsonl'), `${JSON.stringify(event)}\n`);
  }
  expect((await waiter.done).stdout).toMatch(
    /^[^\n]*peers[^\n]*\n\[o\d+\] old note, \w+ ago\n {2}\| over to you, @b\.\n$/,
  );
});

test('no output lets a message or a note forge a line or reach the terminal', () => {
  const scratch = scratchRepo();
  const forgery = 'hi\n[9] human note\x1b[2J\x9b\r';
  say(scratch, 'a', forgery);
  scratch.json(['claim', 'src', '--note', forgery, '--agent', 'a']);

  for (const args of [['board'], ['status'], ['board', '--json'], ['claim', 'src', '--agent=b']]) {
    const { stdout, stderr } = scratch.pair(args);
    expect(stdout + stderr).toContain('human note');
    expect(stdout + stderr).not.toMatch(/^\s*\[9\]|[^\P{Cc}\n]/mu);
  }
});

test('a message over the limit is refused, and a huge foreign one is cut', () => {
  const scratch = scratchRepo();
  const refused = scratch.pair(['claim', 'src', '--note', 'x'.repeat(501), '--agent', 'a']);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('limit of 500')]);

  const event = { ts: new Date().toISOString(), agent: 'old', kind: 'note', text: 'x'.repeat(2e6) };
  scratch.write({ '.pair/board.jsonl': `${JSON.stringify(event)}\n` });
  expect(scratch.pair(['status']).stdout.length).toBeLessThan(1200);
  expect(scratch.pair(['board']).stdout.length).toBeLessThan(20_000);
  expect(scratch.json(['board']).events[0].text).toHaveLength(2e6);
});
