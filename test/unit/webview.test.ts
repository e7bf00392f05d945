import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignLooks } from '../../src/webview/looks';
import { renderMarkdown } from '../../src/webview/render-markdown';

const pathsIn = (text) =>
  [...renderMarkdown(text).matchAll(/data-path="(.*?)" data-line="(.*?)"/g)].map(
    ([, path, line]) => (line ? `${path}:${line}` : path),
  );

test.each([
  ['See src/a.ts, then `b.json`.', ['src/a.ts', 'b.json']],
  ['`app/[id]/page.tsx:12:3` and src/é.py:4', ['app/[id]/page.tsx:12', 'src/é.py:4']],
  ['[the cart](src/my%20cart.js#L7) in `src/`', ['src/my cart.js:7', 'src/']],
  ['and/or 1/2.5 `user.name` `cat a/b.ts` /etc/a.conf', []],
  ['https://example.invalid/a/b.ts [a/b.ts](https://example.invalid)', []],
  ['```\nsrc/a.ts\n```', []],
])('finds the paths in %j', (text, paths) => {
  expect(pathsIn(text)).toEqual(paths);
});

test('no text makes a tag that runs or loads, or a link that is not to the web', () => {
  const pieces = [
    ...['[a](', '![a](', ')', '<', '>', '"', ' "t"', '`', '\n', ' ', '[a]: ', '[a]', '&#58;', '//'],
    ...['command:x', 'javascript:x', 'data:image/png;x', 'vscode://x', 'file:///x', 'a/b.ts'],
    ...['https://example.invalid/a.png', '<img src=x>', '<script>', 'README.md', '\u202e'],
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 10 })
    .map((each) => each.join(''));
  const property = fc.property(texts, (text) => {
    const html = renderMarkdown(text);
    for (const [, tag] of html.matchAll(/<(\w+)/g)) {
      expect(['p', 'a', 'br', 'code', 'pre', 'button', 'span', 'blockquote']).toContain(tag);
    }
    for (const [, href] of html.matchAll(/ href="(.*?)"/g))
      expect(href).toMatch(/^https:\/\/example/);
    expect(html).not.toContain('\u202e');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('similar names get different badges', () => {
  const looks = assignLooks([
    'claude',
    'claude-2',
    'codex',
    'copilot',
    'human',
    'merlin',
    'x',
    'ßß',
  ]);
  expect([...looks.values()].map(({ badge }) => badge).join(' ')).toBe('CL C2 CO CP ME MR X SS');
});

test("eight agents differ in badge and colour, and a newcomer changes nobody's look", () => {
  const names = fc.uniqueArray(fc.string({ unit: 'grapheme', minLength: 1 }), { maxLength: 8 });
  const property = fc.property(names, (all) => {
    const looks = [...assignLooks(all).values()];
    expect(new Set(looks.map(({ badge }) => badge)).size).toBe(all.length);
    expect(new Set(looks.map(({ color }) => color)).size).toBe(all.length);
    for (const { badge } of looks) expect([...badge].length).toBeLessThanOrEqual(2);
    expect([...assignLooks(all.slice(0, -1)).values()]).toEqual(looks.slice(0, -1));
  });
  fc.assert(property, { seed: 1 });
});
