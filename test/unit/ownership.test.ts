import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeSheet, encodeSheet } from '../../src/core/ownership/encode';
import { findHunks, mergeLines } from '../../src/core/ownership/hunks';
import { toBytes, toLines } from '../../src/core/ownership/lines';
import { lossesIn, revise } from '../../src/core/ownership/revise';
import {
  baseOf,
  cleanSheet,
  committed,
  contentOf,
  hasText,
  ownerOf,
  sharesOf,
  undone,
} from '../../src/core/ownership/sheet';
import { rebased } from '../../src/core/ownership/trace';

const AUTHORS = ['alpha', 'beta', 'gamma'];
const RUNS = { seed: 20, numRuns: 1000 };

const file = (lines) => ({ mode: '100644', lines });
const markOf = (author) => ({ author, evidence: 'observed', time: 1 });
const by = (author) => (mark) => mark.author === author;
const linesOf = (text) => toLines(Buffer.from(text));
const textIn = ({ lines }) => toBytes(lines).toString();

const edits = fc.array(
  fc.record({
    author: fc.constantFrom(...AUTHORS),
    at: fc.nat(30),
    removes: fc.nat(3),
    adds: fc.nat(3),
  }),
  { maxLength: 14 },
);
const anyOrder = fc.shuffledSubarray(AUTHORS, { minLength: 3 });

/** Plays edits whose lines are all distinct, and keeps its own account of who did what. */
function play(script) {
  let lines = Array.from({ length: 8 }, (_, at) => `base${at}\n`);
  let sheet = cleanSheet(file(lines), false);
  const writers = new Map();
  const replaces = new Map();
  for (const { author, at, removes, adds } of script) {
    const start = at % (lines.length + 1);
    const removed = lines.slice(start, start + removes);
    const added = Array.from({ length: adds }, (_, rank) => `${author}${writers.size + rank}\n`);
    for (const [rank, line] of added.entries()) {
      writers.set(line, author);
      replaces.set(line, removed[rank]);
    }
    lines = lines.toSpliced(start, removes, ...added);
    sheet = revise(sheet, file(lines), markOf(author)).sheet;
  }
  return { sheet, lines, writers, replaces };
}

describe('for any interleaving of three authors', () => {
  test('commits in any order give the working tree, and hold no line beside its replacement', () => {
    const property = fc.property(edits, anyOrder, (script, order) => {
      const { sheet: start, lines, writers, replaces } = play(script);
      let sheet = start;
      for (const [turn, author] of order.entries()) {
        const commit = baseOf(committed(sheet, by(author)));
        for (const line of commit.lines) {
          expect([undefined, ...order.slice(0, turn + 1)]).toContain(writers.get(line));
          for (let old = replaces.get(line); old; old = replaces.get(old)) {
            expect(commit.lines).not.toContain(old);
          }
        }
        sheet = rebased(sheet, commit, { time: 2 }, author);
        expect(contentOf(sheet).lines).toEqual(lines);
      }
      expect(baseOf(sheet).lines).toEqual(lines);
    });
    fc.assert(property, RUNS);
  });

  test('an undo keeps every surviving line of the others, and all three undos give HEAD', () => {
    const property = fc.property(edits, anyOrder, (script, order) => {
      const { sheet: start, writers } = play(script);
      let sheet = start;
      for (const author of order) {
        const others = contentOf(sheet).lines.filter((line) => writers.get(line) !== author);
        sheet = undone(sheet, by(author));
        const { lines } = contentOf(sheet);
        expect(lines.filter((line) => others.includes(line))).toEqual(others);
        expect(lines.filter((line) => writers.get(line) === author)).toEqual([]);
      }
      expect(contentOf(sheet)).toEqual(baseOf(start));
    });
    fc.assert(property, RUNS);
  });

  test('repeated, blank, restyled and unended lines are never corrupted', () => {
    const piece = fc.constantFrom('a', 'b', ' a;', '}', '"c"', "'c',", '\n', '\n', '\n', '\r\n');
    const text = fc.array(piece, { maxLength: 24 }).map((pieces) => pieces.join(''));
    const versions = fc.array(fc.tuple(fc.constantFrom(...AUTHORS), text), { maxLength: 6 });
    const property = fc.property(text, versions, anyOrder, (base, script, order) => {
      const clean = cleanSheet(file(linesOf(base)), false);
      let sheet = clean;
      for (const [author, next] of script) {
        const revised = revise(sheet, file(linesOf(next)), markOf(author)).sheet;
        sheet = decodeSheet(encodeSheet(revised), clean);
        expect([textIn(baseOf(sheet)), textIn(contentOf(sheet))]).toEqual([base, next]);
      }
      const working = textIn(contentOf(sheet));
      for (const author of order) {
        const commit = linesOf(textIn(baseOf(committed(sheet, by(author)))));
        sheet = rebased(sheet, file(commit), { time: 2 }, author);
      }
      expect(textIn(baseOf(sheet))).toBe(working);
    });
    fc.assert(property, { ...RUNS, numRuns: 4000 });
  });
});

/** Each live line with its owner, and the losses of the last step. */
function story(base, ...steps) {
  let revision = { sheet: cleanSheet(file(linesOf(base)), false), taken: [] };
  for (const [author, text] of steps) {
    revision = revise(revision.sheet, file(linesOf(text)), markOf(author));
  }
  const owners = revision.sheet.slots.filter(hasText).map((slot) => ownerOf(slot)?.author ?? '-');
  const losses = lossesIn(revision.taken).filter(({ author }) => author !== steps.at(-1)[0]);
  return { owners: owners.join(' '), losses, sheet: revision.sheet };
}

describe('a formatter', () => {
  test.each([
    ['quotes and semicolons', 'let a = "x"\n', "let a = 'x';\n", 'alpha'],
    ['indentation', '\tgo()\n', '    go()\n', 'alpha'],
    ['line endings', 'go()\n', 'go()\r\n', 'alpha'],
    ['wrapping', 'go(a, b)\n', 'go(\n  a,\n  b,\n);\n', 'alpha alpha alpha alpha'],
    ['a lone parameter', 'async (a) => a\n', 'async a => a\n', 'alpha'],
    ['quoted keys', 'go({ "a": "\\"" })\n', "go({ a: '\"' })\n", 'alpha'],
    ['parentheses', 'return a && b\n', 'return (\n  a &&\n  b\n)\n', 'alpha alpha alpha alpha'],
    ['a union', 'type A = B | C\n', 'type A =\n  | B\n  | C\n', 'alpha alpha alpha'],
    ['joining', 'go(\n  a => 1,\n  b,\n)\n', 'go((a) => 1, b);\n', 'alpha'],
  ])('that changes %s leaves the author', (_what, before, after, owners) => {
    const told = story('x\ny=1\n', ['alpha', `x\n${before}y=1\n`], ['beta', `x\n${after}y = 1\n`]);
    expect(told).toMatchObject({ owners: `- ${owners} beta`, losses: [] });
  });

  test.each([
    ['go(1, 2)\n', 'go(12)\n'],
    ['return x\n', 'returnx\n'],
    ['(a + b) * c\n', 'a + b * c\n'],
  ])('is not what turns %j into %j', (before, after) => {
    expect(story('', ['alpha', before], ['beta', after]).losses).toHaveLength(1);
  });

  test('gives whoever ran it no hold on the lines', () => {
    expect(story('y=1\n', ['beta', 'y = 1\n'], ['alpha', 'y = 2\n']).losses).toEqual([]);
  });
});

describe('blocks that look alike', () => {
  const block = (name) => `/**\n * ${name}\n */\nfunction ${name}() {\n}\n`;

  test("one added above another's is not read into it", () => {
    const { sheet } = story('', ['alpha', block('a')], ['beta', block('b') + block('a')]);
    expect(textIn(baseOf(committed(sheet, by('beta'))))).toBe(block('b'));
  });

  test("removing one's own takes nothing from a neighbour", () => {
    const both = block('b') + block('a');
    const { losses } = story('', ['alpha', block('a')], ['beta', both], ['beta', block('a')]);
    expect(losses).toEqual([]);
  });

  test('a brace where another removed one is no revert', () => {
    const told = story(`x\n${block('a')}`, ['alpha', 'x\n'], ['beta', 'x\nif (b) {\n}\n']);
    expect(told).toMatchObject({ owners: '- beta beta', losses: [] });
  });

  test("indenting another's lines into a new block leaves them theirs", () => {
    const told = story('', ['alpha', 'one()\ntwo()\n'], ['beta', 'if a:\n  one()\n  two()\n']);
    expect(told).toMatchObject({ owners: 'beta alpha alpha', losses: [] });
  });
});

describe('diffs', () => {
  const lines = fc.array(fc.nat(40).map(String), { maxLength: 400, size: 'max' });

  test('turn one side into the other', () => {
    const property = fc.property(lines, lines, (before, after) => {
      const patched = findHunks(before, after).reduceRight(
        (text, { oldStart, oldEnd, newStart, newEnd }) =>
          text.toSpliced(oldStart, oldEnd - oldStart, ...after.slice(newStart, newEnd)),
        before,
      );
      expect(patched).toEqual(after);
    });
    fc.assert(property, { ...RUNS, numRuns: 60 });
  });

  test('merge changes to neighbouring lines, and report a clash', () => {
    const merge = (winner, other) => mergeLines([...'abc'], [...winner], [...other]);
    expect(merge('Abc', 'aBc')).toEqual({ lines: [...'ABc'], isClean: true });
    expect(merge('aXc', 'aYcd')).toEqual({ lines: [...'aXcd'], isClean: false });
  });

  test('stay exact for scattered edits in 100,000 lines, and end on a shuffle of them', () => {
    const base = Array.from({ length: 100_000 }, (_, at) => (at % 3 ? `line ${at}\n` : '}\n'));
    const edited = base.map((line, at) => (at % 10 === 1 ? `new ${at}\n` : line));
    const { sheet } = revise(cleanSheet(file(base), false), file(edited), markOf('alpha'));
    expect(sharesOf(sheet)).toMatchObject([{ added: 10_000, removed: 10_000 }]);
    const shuffled = edited.map((_, at) => edited[(at * 7919) % edited.length]);
    const next = revise(sheet, file(shuffled), markOf('beta')).sheet;
    expect(textIn(contentOf(next)) === shuffled.join('')).toBe(true);
  });
});
