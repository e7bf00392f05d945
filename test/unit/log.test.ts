import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLog } from '../../src/core/store/log';
import { scratchRepo } from '../support/fixtures';

// Lengths around the reader's chunk size put line ends on both sides of a chunk's edge.
const length = fc.oneof(fc.nat(40), fc.integer({ min: 16_380, max: 16_390 }), fc.nat(40_000));
const line = fc
  .tuple(length, fc.boolean())
  .map(([size, isMarked]) => 'x'.repeat(size) + (isMarked ? 'needle' : ''));

test('a log reads the same lines forwards, backwards and by search', () => {
  const path = scratchRepo(null).path('log');
  const property = fc.property(fc.array(line, { maxLength: 8 }), fc.boolean(), (lines, isTorn) => {
    const text = lines.join('\n') + (isTorn ? '' : '\n');
    const expected = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    writeFileSync(path, text);

    readLog(path, (log) => {
      const texts = (read) => [...read].map(({ bytes }) => bytes.toString());
      const places = (read) => [...read].map(({ bytes: _bytes, ...place }) => place);
      expect(texts(log.forwards(0))).toEqual(expected);
      expect(texts(log.backwards()).reverse()).toEqual(expected);
      expect(places(log.backwards()).reverse()).toEqual(places(log.forwards(0)));
      expect(texts(log.backwardsContaining('needle')).reverse()).toEqual(
        expected.filter((each) => each.includes('needle')),
      );
    });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
