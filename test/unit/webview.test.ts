import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PairError } from '../../src/core/base/errors';
import { DAY } from '../../src/core/base/format';
import { turnsByAuthor } from '../../src/live/turns';
import { assignLooks } from '../../src/webview/looks';
import { plainText } from '../../src/webview/plain-text';
import { renderMarkdown } from '../../src/webview/render-markdown';
import { confirmedChoice } from '../../src/webview/work/choice';
import { stopOf } from '../../src/webview/work/stop';

const pathsIn = (text) =>
  [...renderMarkdown(text, '/home/me/shop').matchAll(/data-path="(.*?)" data-line="(.*?)"/g)].map(
    ([, path, line]) => (line ? `${path}:${line}` : path),
  );

test.each([
  ['See src/a.ts, then `b.json`.', ['src/a.ts', 'b.json']],
  ['`app/[id]/page.tsx:12:3` and src/é.py:4', ['app/[id]/page.tsx:12', 'src/é.py:4']],
  ['[the cart](src/my%20cart.js#L7) in `src/`', ['src/my cart.js:7', 'src/']],
  ['README.md:9, not Node.js or 12:30.', ['README.md:9']],
  [
    'In app/[id]/page.tsx:5 (app/(shop)/[[...rest]]/a.ts).',
    ['app/[id]/page.tsx:5', 'app/(shop)/[[...rest]]/a.ts'],
  ],
  [
    'pkg/__init__.py:8, **pkg/__main__.py**, _a/b_c.py_',
    ['pkg/__init__.py:8', 'pkg/__main__.py', 'a/b_c.py'],
  ],
  [
    '`pkg/__init__.py` [it](pkg/__init__.py#L2-L4) [me](README.md:3)',
    ['pkg/__init__.py', 'pkg/__init__.py:2', 'README.md:3'],
  ],
  ['/home/me/shop/a.ts:3 `/home/me/shop/b/c.ts` /home/me/shop2/d.ts', ['a.ts:3', 'b/c.ts']],
  ['and/or 1/2.5 `user.name` `cat a/b.ts` /etc/a.conf', []],
  ['https://example.invalid/a/b.ts [a/b.ts](https://example.invalid)', []],
  ['```\nsrc/a.ts\n```', []],
])('finds the paths in %j', (text, paths) => {
  expect(pathsIn(text)).toEqual(paths);
});

test.each([
  ['There are **two codes**: `A_1` and *B*.', 'There are two codes: A_1 and B.'],
  ['## Plan\n> see [the cart](src/cart.js)', 'Plan\nsee the cart'],
  [
    'a * b * c, src/**/*.ts, __init__.py and `f[i](x)`',
    'a * b * c, src/**/*.ts, __init__.py and f[i](x)',
  ],
])('a row shows %j without its marks', (text, plain) => {
  expect(plainText(text)).toBe(plain);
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
    const html = renderMarkdown(text, '/home/me/shop');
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

const NOW = 10 * DAY;
const loggedTurn = (id, facts) => {
  const lists = { paths: ['a'], uncommitted: [], checks: [], commits: [] };
  return { id, author: 'claude', start: NOW, time: NOW, ...lists, ...facts };
};

test('a flood of turns and files is counted in full, and listed in part', () => {
  const uncommitted = Array.from({ length: 5000 }, (_, at) => ({
    path: `${at}`,
    added: 2,
    removed: 1,
  }));
  const log = Array.from({ length: 25 }, (_, at) => loggedTurn(25 - at, { uncommitted }));
  const [{ turns, unlisted }] = turnsByAuthor(log, NOW);
  expect([turns.length, unlisted]).toEqual([20, 5]);
  expect(turns[0]).toMatchObject({ id: 25, files: 5000, added: 10_000, removed: 5000 });
  expect(turns[0].listed).toHaveLength(50);
});

test('finished turns are few and recent, and an uncommitted one stays at any age', () => {
  const log = [
    ...[6, 5, 4, 3].map((id) => loggedTurn(id, { commits: ['abc'] })),
    loggedTurn(2, { author: 'codex', time: 0, commits: ['abc'] }),
    loggedTurn(1, { time: 0, uncommitted: [{ path: 'a', added: 1, removed: 0 }] }),
  ];
  const ids = turnsByAuthor(log, NOW).map(({ turns }) => turns.map(({ id }) => id));
  expect(ids).toEqual([[6, 5, 4, 1]]);
});

test('a check from before the last edit of a turn is outdated', () => {
  const checks = [{ command: 'npm test', exitCode: 0, time: NOW - 1 }];
  const [{ turns }] = turnsByAuthor([loggedTurn(1, { checks })], NOW);
  expect(turns[0].check).toEqual({ command: 'npm test', hasPassed: true, isOutdated: true });
});

test.each([
  [['seen', 'timed'], [], ['seen']],
  [['seen', 'timed'], ['timed'], ['seen', 'timed']],
  [['timed'], ['.'], ['timed']],
  [['timed'], [], undefined],
])('a commit of %j with %j ticked names %j', (paths, ticked, named) => {
  const timed = { count: 1, listed: ['timed'], isAll: false };
  expect(confirmedChoice({ by: 'a', paths }, timed, ticked)?.paths).toEqual(named);
});

test.each([
  [{ author: 'b', turn: 1 }, 'Commit Both Authors…', { by: 'a,b' }],
  [{}, 'Commit Both Authors…', { by: 'a,unknown' }],
  [{ author: 'a', turn: 1 }, 'Commit All Turns…', { by: 'a' }],
  [{ author: 'a', turn: 2, evidence: 'timing' }, 'Choose Again…', { by: 'a', turn: '2' }],
])('a turn that depends on %j offers %s', (mark, label, choice) => {
  const error = new PairError('refused', '', {
    dependencies: [{ kind: 'text', path: 'x', ...mark }],
  });
  expect(stopOf(error, 'commit', { by: 'a', turn: '2' }, String).wider).toEqual({ label, choice });
});
