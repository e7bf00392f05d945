import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PathIndex, pathKey } from '../../src/core/base/overlap';
import { toRepoPath } from '../../src/core/base/paths';
import { scopeOf, scratchRepo } from '../support/fixtures';

const EXACT = { ignoresCase: false };
const FOLDED = { ignoresCase: true };

test('the index finds exactly the paths that are equal, above or below', () => {
  const path = fc
    .array(fc.constantFrom('a', 'ab', 'a.b', '[a]'), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join('/'));
  const property = fc.property(fc.uniqueArray(path), path, (stored, wanted) => {
    const index = new PathIndex(EXACT);
    for (const each of stored) index.add(each, each);
    const overlaps = (each) =>
      each === wanted || each.startsWith(`${wanted}/`) || wanted.startsWith(`${each}/`);
    expect(index.overlapping(wanted).sort()).toEqual(stored.filter(overlaps).sort());
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['caf\u00e9.ts', 'cafe\u0301.ts', EXACT, true],
  ['README.md', 'readme.md', EXACT, false],
  ['README.md', 'readme.md', FOLDED, true],
  ['CAF\u00c9', 'cafe\u0301', FOLDED, true],
  ['οδός', 'ΟΔΌΣ', FOLDED, true],
])('%s and %s under %o are one file: %s', (a, b, rule, isSame) => {
  expect(pathKey(rule, a) === pathKey(rule, b)).toBe(isSame);
});

test.each(['a.md.', 'a.md ', 'a.md::$DATA', 'src./a.md'])(
  'on Windows, %j cannot stand in for a held file',
  (alias) => {
    const { repo } = scopeOf(scratchRepo());
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => vi.restoreAllMocks());
    expect(toRepoPath(repo, repo.root, 'a.md')).toBe('a.md');
    expect(() => toRepoPath(repo, repo.root, alias)).toThrow('Windows takes it for another file');
  },
);
