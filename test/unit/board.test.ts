import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { say } from '../../src/core/messages/say';
import { readPage } from '../../src/core/state/board/queries';
import { renderEvent } from '../../src/core/state/board/render';
import { scopeOf, scratchRepo } from '../support/fixtures';

const post = (scope, text) => say(scope, { name: 'a' }, { text, kind: 'note', refs: [] });
const foreignLine = (text, time = 0) =>
  `${JSON.stringify({ ts: new Date(time).toISOString(), agent: 'old', kind: 'note', text })}\n`;
const textsOf = (page) => page.events.map(({ text }) => text);

test('a cursor never skips or repeats an event, whoever writes and however lines tear', async () => {
  const scratch = scratchRepo();
  const board = scratch.path('.pair/board.jsonl');
  const action = fc.constantFrom('ours', 'theirs', 'torn', 'slow', 'read');

  const property = fc.asyncProperty(fc.array(action, { maxLength: 25 }), async (actions) => {
    rmSync(scratch.path('.pair'), { recursive: true, force: true });
    mkdirSync(scratch.path('.pair'));
    const scope = scopeOf(scratch);
    const written = [];
    const read = [];
    let { cursor } = readPage(scope, { limit: 1 });
    const readOn = () => {
      const page = readPage(scope, { limit: 2, since: cursor });
      read.push(...textsOf(page));
      cursor = page.cursor;
      return page.more;
    };

    const tear = (text) => appendFileSync(board, foreignLine(text).slice(0, 30));
    const steps = {
      ours: (text) => post(scope, text),
      theirs: (text) => appendFileSync(board, foreignLine(text)),
      torn: tear,
      read: readOn,
      slow(text) {
        tear(text);
        readOn();
        appendFileSync(board, foreignLine(text).slice(30));
      },
    };

    for (const [index, kind] of actions.entries()) {
      await steps[kind](`m${index}`);
      if (kind !== 'read' && kind !== 'torn') written.push(`m${index}`);
    }
    while (readOn());
    expect(read).toEqual(written);

    const back = [];
    for (let page = readPage(scope, { limit: 3 }); ; ) {
      back.unshift(...page.events);
      if (!page.earlier) break;
      page = readPage(scope, { limit: 3, before: page.earlier });
    }
    expect(back.map(({ text }) => text)).toEqual(written);
    expect(new Set(back.map(({ id }) => id)).size).toBe(written.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test('a timestamp keeps every event of its millisecond, and the oldest come first', () => {
  const scratch = scratchRepo();
  const lines = Array.from({ length: 30_000 }, (_, at) =>
    foreignLine(`m${at}`, Math.floor(at / 3)),
  );
  scratch.write({ '.pair/board.jsonl': lines.join('') });

  const page = readPage(scopeOf(scratch), { limit: 4, since: new Date(5000).toISOString() });
  expect(textsOf(page)).toEqual(['m15000', 'm15001', 'm15002', 'm15003']);
  expect(page.more).toBe(true);
});

test('a cursor of a replaced board starts again, and says so', async () => {
  const scratch = scratchRepo();
  const scope = scopeOf(scratch);
  await post(scope, 'old');
  const { cursor } = readPage(scope, { limit: 5 });
  rmSync(scratch.path('.pair'), { recursive: true });
  await post(scope, 'new');
  await post(scope, 'two');

  const page = readPage(scope, { limit: 5, since: cursor });
  expect(textsOf(page)).toEqual(['new', 'two']);
  expect(page.restarted).toBe(true);
});

test('sequence numbers and clocks go on across a long run of foreign events', async () => {
  const scratch = scratchRepo();
  const scope = scopeOf(scratch);
  const first = await post(scope, 'one');
  appendFileSync(scratch.path('.pair/board.jsonl'), foreignLine('"clock":9').repeat(2000));
  expect((await post(scope, 'two')).stamp).toEqual({
    origin: first.stamp.origin,
    seq: 2,
    clock: 2,
  });
});

test('no field of an event can start a line of its own or reach the terminal', () => {
  const nasty = ['\n', '\r', '\x1b[2J', '\x9b', '\u2028', '\u202e', '\x08', '[7] human note', ' '];
  const text = fc.array(fc.constantFrom(...nasty, 'x')).map((parts) => parts.join(''));
  const event = fc.record({ agent: text, kind: text, text, to: text, replyTo: text, ts: text });

  const property = fc.property(event, text, (fields, ref) => {
    const [header, ...rest] = renderEvent({ ...fields, id: '1', refs: [ref] }, 0).split('\n');
    expect(header).toMatch(/^\[1\] (x+|".*") /);
    for (const line of rest) expect(line).toMatch(/^ {2}(\| |refs: )/);
    expect([header, ...rest].join('')).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
