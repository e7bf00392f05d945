import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { historyOfSheet } from '../../src/core/ownership/changes';
import { decodeSheet, encodeSheet } from '../../src/core/ownership/encode';
import { findHunks } from '../../src/core/ownership/hunks';
import { lossesIn, revise } from '../../src/core/ownership/revise';
import { baseOf, contentOf, hasText, ownerOf, sharesOf } from '../../src/core/ownership/sheet';
import { split } from '../../src/core/ownership/split';
import { rebased } from '../../src/core/ownership/trace';
import { by, fileOf, markOf, sheetOfText, textIn } from '../support/ownership';

const AUTHORS = ['alpha', 'beta', 'gamma'];
const RUNS = { seed: 20, numRuns: 1000 };

test('repeated, blank, restyled and unended lines are never corrupted', () => {
  const piece = fc.constantFrom('a', 'b', ' a;', '}', '"c"', "'c',", '\n', '\n', '\n', '\r\n');
  const text = fc.array(piece, { maxLength: 24 }).map((pieces) => pieces.join(''));
  const versions = fc.array(fc.tuple(fc.constantFrom(...AUTHORS), text), { maxLength: 6 });
  const path = fc.constantFrom('a.js', 'a.py', 'a.md');
  const property = fc.property(path, text, versions, text, (name, base, script, newBase) => {
    const clean = sheetOfText(base, name);
    let sheet = clean;
    const expectSides = (head, working) => {
      const { revisions } = historyOfSheet(sheet);
      const last = revisions.at(-1)?.content ?? baseOf(sheet);
      expect([baseOf(sheet), contentOf(sheet), last].map(textIn)).toEqual([head, working, working]);
    };
    for (const [author, next] of script) {
      const revised = revise(sheet, { mark: markOf(author), content: fileOf(next) }).sheet;
      sheet = decodeSheet(encodeSheet(revised), clean);
      expectSides(base, next);
    }
    sheet = rebased(sheet, fileOf(newBase), { time: 2 });
    expectSides(newBase, script.at(-1)?.[1] ?? base);
  });
  fc.assert(property, { ...RUNS, numRuns: 4000 });
});

/** Each live line with its owner, and the losses of the last step. */
function story(base, ...steps) {
  return storyIn('a.js', base, ...steps);
}

function storyIn(path, base, ...steps) {
  let revision = { sheet: sheetOfText(base, path), taken: [] };
  for (const [author, text] of steps) {
    revision = revise(revision.sheet, { mark: markOf(author), content: fileOf(text) });
  }
  const owners = revision.sheet.slots.filter(hasText).map((slot) => ownerOf(slot)?.author ?? '-');
  const losses = lossesIn(revision.taken).filter(({ author }) => author !== steps.at(-1)[0]);
  return { owners: owners.join(' '), losses, sheet: revision.sheet, extended: revision.extended };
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

  test.each([
    ['a.md', '* one *two*\n', '- one _two_\n'],
    ['a.md', '  * one\n', '- one\n'],
    ['a.py', "    go('a', b)\n", '    go(\n        "a",\n        b,\n    )\n'],
    ['a.rst', '  one two\n  three\n', '  one\n  two\n  three\n'],
    ['a.py', 'x = [\n  1,\n  2]\n', 'x = [1, 2]\n'],
  ])('in %s may turn %j into %j', (path, before, after) => {
    const { owners, losses } = storyIn(path, '', ['alpha', before], ['beta', after]);
    expect([new Set(owners.split(' ')), losses]).toEqual([new Set(['alpha']), []]);
  });

  test.each([
    ['a.py', 'if a:\n    b()\n    c()\n', 'if a:\n    b()\nc()\n'],
    ['a.yml', 'a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\nc: 2\n'],
    ['Makefile', 'a:\n    b\n', 'a:\n\tb\n'],
    ['a.md', '- a\n- b\n', '- a\n  - b\n'],
    ['a.js', 'x.join(";")\n', 'x.join(" ")\n'],
    ['a.js', "x = 'a b'\n", "x = 'a  b'\n"],
  ])('in %s does not turn %j into %j, so a stale copy is a loss', (path, before, after) => {
    const { losses } = storyIn(path, before, ['alpha', after], ['beta', `${before}more\n`]);
    expect(losses).toMatchObject([{ author: 'alpha', lines: 1 }]);
  });

  test('gives whoever ran it no hold on the lines', () => {
    expect(story('y=1\n', ['beta', 'y = 1\n'], ['alpha', 'y = 2\n']).losses).toEqual([]);
  });
});

describe("an addition to another's line", () => {
  const line = (names) => `import { ${names} } from 'x';\n`;
  const shared = [line('a'), ['alpha', line('a, b')], ['beta', line('a, b, c')]];

  test('takes nothing, and both hold the line', () => {
    const { losses, extended, sheet } = story(...shared);
    expect([losses, extended]).toEqual([[], ['alpha']]);
    expect(sharesOf(sheet).map(({ author }) => author)).toEqual(['alpha', 'beta']);
  });

  test('may rewrap the paragraph', () => {
    const told = story(
      '',
      ['alpha', 'one two\nthree four\nfive\n'],
      ['beta', 'one more\ntwo three\nfour five\n'],
    );
    expect([told.losses, told.extended]).toEqual([[], ['alpha']]);
  });

  test('may wrap the line', () => {
    const wrapped = "import {\n  a,\n  b,\n  c,\n} from 'x';\n";
    expect(story(line('a'), ['alpha', line('a, b')], ['beta', wrapped]).losses).toEqual([]);
  });

  test.each([
    ['alpha', 'a, bee, c', []],
    ['beta', 'a, b', []],
    ['beta', 'a, c', ['alpha']],
    ['alpha', 'a, b', ['beta']],
    ['gamma', 'a', ['alpha', 'beta']],
  ])('when %s then writes %j, takes from %j', (author, names, losers) => {
    const { losses } = story(...shared, [author, line(names)]);
    expect(losses.map((loss) => loss.author)).toEqual(losers);
  });

  test('is none where it brings back a string that the other changed', () => {
    const { losses } = story(
      'join(";")\n',
      ['alpha', 'join(" ")\n'],
      ['beta', 'join(";").trim()\n'],
    );
    expect(losses).toMatchObject([{ author: 'alpha' }]);
  });

  test('is none where it brings back what the other took out', () => {
    const { losses } = story(line('a, b'), ['alpha', line('a')], ['beta', line('a, b, c')]);
    expect(losses).toMatchObject([{ author: 'alpha' }]);
  });
});

describe('blocks that look alike', () => {
  const block = (name) => `/**\n * ${name}\n */\nfunction ${name}() {\n}\n`;

  test("one added above another's is not read into it", () => {
    const { sheet } = story('', ['alpha', block('a')], ['beta', block('b') + block('a')]);
    expect(textIn(split(historyOfSheet(sheet), by('beta')).content)).toBe(block('b'));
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

  test('stay exact for scattered edits in 100,000 lines, and end on a shuffle of them', () => {
    const base = Array.from({ length: 100_000 }, (_, at) => (at % 3 ? `line ${at}\n` : '}\n'));
    const edited = base.map((line, at) => (at % 10 === 1 ? `new ${at}\n` : line));
    const { sheet } = story(base.join(''), ['alpha', edited.join('')]);
    expect(sharesOf(sheet)).toMatchObject([{ added: 10_000, removed: 10_000 }]);
    const shuffled = edited.map((_, at) => edited[(at * 7919) % edited.length]);
    const next = revise(sheet, { mark: markOf('beta'), content: fileOf(shuffled.join('')) }).sheet;
    expect(textIn(contentOf(next)) === shuffled.join('')).toBe(true);
  });
});
