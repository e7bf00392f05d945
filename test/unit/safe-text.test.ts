import { expect, test } from 'vitest';
import { shellWord, word } from '../../src/core/base/safe-text';

test.each([
  ['src/a.ts', 'src/a.ts'],
  ['--to=claude@laptop', '--to=claude@laptop'],
  ['@types', "'@types'"],
  ['app/[id] $x', "'app/[id] $x'"],
  ["it's.txt", '"it\'s.txt"'],
  ['it’s.txt', '"it’s.txt"'],
])('%s is suggested in a form that bash and PowerShell read alike', (text, expected) => {
  expect(shellWord(text)).toBe(expected);
});

test('a Windows path is shown without doubled backslashes', () => {
  expect(word(String.raw`C:\Users\me\a.ts`)).toBe('C:/Users/me/a.ts');
  expect(word(String.raw`C:\My Files`)).toBe('"C:/My Files"');
});
