import { expect, test } from 'vitest';
import { withRulesBlock } from '../../src/core/team/rules';

const apply = (text) => withRulesBlock(Buffer.from(text), 'AGENTS.md').toString();

test.each([
  ['an empty file', ''],
  ['LF', '# Rules\n\nBe kind.\n'],
  ['CRLF', '# Rules\r\n\r\nBe kind.\r\n'],
  ['CR alone', '# Rules\r\rBe kind.\r'],
  ['a byte order mark', '\ufeff# Règles\n'],
  ['no final newline', '# Rules'],
  ['a marker in prose', 'Pair keeps a block after `<!-- pair:begin -->`.\n'],
])('the block is added once to a file with %s', (_name, before) => {
  const after = apply(before);
  expect(after.startsWith(before)).toBe(true);
  expect(after).toContain('pair claim');
  expect(apply(after)).toBe(after);
  expect(after).not.toMatch(before.includes('\r') ? /[^\r]\n/ : /\r/);
});

test('an old block is replaced where it stands', () => {
  const after = apply('top\n<!-- pair:begin -->\nold words\n<!-- pair:end -->\nbottom\n');
  expect(after).toMatch(/^top\n<!-- pair:begin -->\n.*pair claim.*<!-- pair:end -->\nbottom\n$/s);
  expect(after).not.toContain('old words');
});

test('each flag is joined to its value, which pair 0.1 would otherwise take for a path or text', () => {
  const flags = apply('').match(/--[a-z]+./g);
  expect(flags).toContain('--kind=');
  expect(flags.filter((flag) => !flag.endsWith('='))).toEqual([]);
});

test('text in a legacy encoding keeps its bytes', () => {
  const before = Buffer.from('caf\xe9\n', 'latin1');
  expect(withRulesBlock(before, 'AGENTS.md').subarray(0, before.length)).toEqual(before);
});

test.each([
  ['<!-- pair:begin -->\nmine\n', /must have one/],
  ['<!-- pair:end -->\n<!-- pair:begin -->\n', /must have one/],
  [Buffer.from('\ufeffhi', 'utf16le'), /UTF-16/],
])('a file that cannot be updated safely is refused', (before, cause) => {
  expect(() => apply(before)).toThrow(cause);
});
