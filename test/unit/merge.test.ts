import { expect, test } from 'vitest';
import { firstHistory, split } from '../../src/core/ownership/split';
import { by, fileOf, formOf, markOf, textIn } from '../support/ownership';

/** What the second author's commit holds when it comes first, or the kind of obstacle. */
function secondAlone(path, base, first, second) {
  const revisions = [
    { mark: markOf('alpha'), content: fileOf(first) },
    { mark: markOf('beta'), content: fileOf(second) },
  ];
  const history = { form: formOf(path), base: fileOf(base), revisions };
  const { content, obstacle } = split(history, by('beta'));
  return obstacle?.kind ?? textIn(content);
}

const object = (...keys) => `{\n${keys.map((key) => `  "${key}": 1`).join(',\n')}\n}\n`;

test.each([
  [
    'keys appended to an object',
    'a.json',
    object('a'),
    object('a', 'b'),
    object('a', 'b', 'c'),
    object('a', 'c'),
  ],
  [
    'a key put before the other',
    'a.json',
    object('a'),
    object('a', 'b'),
    object('a', 'c', 'b'),
    object('a', 'c'),
  ],
  ['keys of an empty object', 'a.json', '{}\n', object('b'), object('b', 'c'), object('c')],
  ['parameters', 'a.js', 'f(a)\n', 'f(a, b)\n', 'f(a, b, c)\n', 'f(a, c)\n'],
  ['parameters in front', 'a.js', 'f(a)\n', 'f(b, a)\n', 'f(c, b, a)\n', 'f(c, a)\n'],
  ['first parameters', 'a.js', 'f()\n', 'f(a)\n', 'f(a, b)\n', 'f(b)\n'],
  [
    'conditions',
    'a.js',
    'if (a) go\n',
    'if (a && b) go\n',
    'if (a && b && c) go\n',
    'if (a && c) go\n',
  ],
  ['two words of a line', 'a.js', 'f(a, b)\n', 'f(x, b)\n', 'f(x, y)\n', 'f(a, y)\n'],
  ['neighbouring lines', 'a.js', 'a\nb\n', 'x\nb\n', 'x\ny\n', 'a\ny\n'],
  ['lines at one spot', 'a.md', '- a\n', '- a\n- b\n', '- a\n- b\n- c\n', '- a\n- c\n'],
  ['lines after an unended one', 'a.txt', 'a', 'a\nb', 'a\nb\nc', 'a\nc'],
  ['a restyle of a new line', 'a.js', 'a=1\n', 'a=1\nb=2\n', 'a = 1;\nb = 2;\n', 'a = 1;\n'],
  ['a restyle of a changed line', 'a.js', 'a=1\n', 'a=2\n', 'a=2;\n', 'a=1;\n'],
  [
    'a block around a new line',
    'a.js',
    'a()\n',
    'a()\nb()\n',
    'if (x) {\n  a()\n  b()\n}\n',
    'if (x) {\n  a()\n}\n',
  ],
  ['a line that is removed again', 'a.js', 'a\n', 'a\nb\n', 'c\na\n', 'c\na\n'],
  ['an empty file that is filled', 'a.js', undefined, '', 'a\n', 'a\n'],
])('%s come apart', (_what, path, base, first, second, expected) => {
  expect(secondAlone(path, base, first, second)).toBe(expected);
});

test.each([
  ['a rewritten line', 'a.js', 'a\n', 'a\nb\n', 'a\nc\n'],
  ['a line inside a new block', 'a.js', 'a\n', 'a\nf {\n}\n', 'a\nf {\n  return\n}\n'],
  [
    'a line at the end of a new block',
    'a.py',
    'a\n',
    'a\ndef f():\n    b\n',
    'a\ndef f():\n    b\n    c\n',
  ],
  ['an indented new line', 'a.py', 'a()\n', 'a()\nb()\n', 'if x:\n    a()\n    b()\n'],
  ['a line in a new file', 'a.js', undefined, 'a\n', 'a\nb\n'],
  ['the deletion of a changed file', 'a.js', 'a\n', 'b\n', undefined],
  ['words attached to new ones', 'a.js', 'f(a)\n', 'f(a, b)\n', 'f(a, b.c())\n'],
  ['a default for a new parameter', 'a.js', 'f(a)\n', 'f(a, b)\n', 'f(a, b = 1)\n'],
  [
    'a word that is put back in another way',
    'a.py',
    'if not a:\n',
    'if a or b:\n',
    'if not a or b(c):\n',
  ],
  ['a second change of a version', 'a.json', '"1.2.3"\n', '"1.3.3"\n', '"1.3.4"\n'],
])('%s is a dependency', (_what, path, base, first, second) => {
  expect(secondAlone(path, base, first, second)).toBe('text');
});

test.each([
  ['a.js', 'a\nb\nc\nd\n', 'f(\na\nb\nc\nd\n', 'f(\na\nb\nc\n)\nd\n'],
  ['a.py', 'a\nb\nc\n', 'if x:\na\nb\nc\n', 'if x:\n    a\nb\nc\n'],
])('a clean merge that breaks %s is an obstacle', (path, base, first, second) => {
  expect(secondAlone(path, base, first, second)).toBe('soundness');
});

test('an undo that would leave two authors inseparable is found out', () => {
  const texts = ['a\nb\n', 'a\nc\n', 'a\nb\nd\n'];
  const revisions = ['alpha', 'beta', 'gamma'].map((author, at) => {
    return { mark: markOf(author), content: fileOf(texts[at]) };
  });
  const history = { form: formOf('a.js'), base: fileOf('a\n'), revisions };
  const isKept = ({ author }) => author !== 'alpha';
  const { content, obstacle } = split(history, isKept);
  expect([textIn(content), obstacle]).toEqual(['a\nd\n', undefined]);
  expect(firstHistory(history, isKept, content).tangled).toMatchObject([{ author: 'beta' }]);
});
