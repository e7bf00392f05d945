import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/hosts/codex/patch';

const path = resolve('/repo/a');
const patchOf = (lines, newline = '\n') =>
  ['*** Begin Patch', ...lines, '*** End Patch'].join(newline);
const read = (...lines) => readPatch(patchOf(lines), '/repo');
const hunk = (oldLines, newLines, rest?) => ({
  anchors: [],
  oldLines,
  newLines,
  isAtEnd: false,
  ...rest,
});

test('hunks keep their anchors, context and end mark', () => {
  const lines = [
    '*** Update File: a',
    ' one',
    '',
    '-two',
    '@@ class A',
    '@@   run()',
    '+three',
    '*** End of File',
  ];
  const hunks = [
    hunk(['one', '', 'two'], ['one', '']),
    hunk([], ['three'], { anchors: ['class A', '  run()'], isAtEnd: true }),
  ];
  expect(read(...lines)).toEqual([{ kind: 'patch', path, hunks }]);
  expect(readPatch(patchOf(lines, '\r\n'), '/repo')).toEqual(read(...lines));
  expect(readPatch(`<<'EOF'\n${patchOf(lines)}\nEOF\n`, '/repo')).toEqual(read(...lines));
});

test('a line that looks like a header is content when it has a mark', () => {
  expect(read('*** Update File: a', ' *** Delete File: b', '+*** End Patch')).toEqual([
    {
      kind: 'patch',
      path,
      hunks: [hunk(['*** Delete File: b'], ['*** Delete File: b', '*** End Patch'])],
    },
  ]);
});

test('a file whose lines make no sense is still named', () => {
  expect(read('*** Update File: a', 'no mark')).toEqual([{ kind: 'opaque', path }]);
});

test('any text is read without a crash, and every file that it names is reported', () => {
  const marks = [
    '*** Add File: ',
    '*** Update File: ',
    '*** Delete File: ',
    '*** Move to: ',
    '*** End of File',
    '*** Begin Patch',
    '@@',
    '@@ ',
    '+',
    '-',
    ' ',
    '',
    '\r',
    '\0',
  ];
  const line = fc
    .tuple(fc.constantFrom(...marks), fc.oneof(fc.constant(''), fc.string({ unit: 'binary' })))
    .map((parts) => parts.join('').replaceAll('\n', ''));
  const property = fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
    const named = lines.flatMap(
      (each) => /^\*\*\* (?:Add|Update|Delete) File: (.*\S)/s.exec(each)?.[1] ?? [],
    );
    const paths = read(...lines).map((edit) => edit.path);
    expect(paths).toEqual(expect.arrayContaining(named.map((name) => resolve('/repo', name))));
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test('a patch of half a million lines, or of one huge line, is read whole', () => {
  const many = Array.from({ length: 250_000 }, () => ['@@', '-x']).flat();
  expect(readPatch(patchOf(['*** Update File: a', ...many]), '/repo')[0].hunks).toHaveLength(
    250_000,
  );
  expect(read('*** Add File: a', `+${' '.repeat(5_000_000)}x`)[0].content).toHaveLength(5_000_002);
});
