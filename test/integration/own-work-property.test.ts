import { existsSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { THE_PERSON } from '../../src/core/state/model/participant';
import { commitWork } from '../../src/core/work/branches/commit';
import { undoWork } from '../../src/core/work/undo';
import { journalRepo, TEN_LINES } from '../support/journal';

const AUTHORS = ['alpha', 'beta', 'gamma'];
const author = fc.constantFrom(...AUTHORS);
const path = fc.constantFrom('old.txt', 'dir/new.txt');
const edit = fc.record({ author, path, at: fc.nat(20), removes: fc.nat(2), adds: fc.nat(2) });
const step = fc.oneof(
  { weight: 5, arbitrary: edit },
  fc.record({ author, path, action: fc.constantFrom('commit', 'undo', 'stage', 'delete') }),
);

test('on real git, any mix of edits, commits and undos keeps authors apart', async () => {
  const script = fc.array(step, { minLength: 10, maxLength: 16 });
  const order = fc.shuffledSubarray(AUTHORS, { minLength: 3 });
  const property = fc.asyncProperty(script, order, async (steps, lastCommits) => {
    const repo = journalRepo({ 'old.txt': TEN_LINES });
    const linesIn = (name) =>
      existsSync(repo.path(name)) ? (repo.read(name).match(/.*\n/g) ?? []) : [];
    const working = () => [...linesIn('old.txt'), ...linesIn('dir/new.txt')];

    const commit = async (name) => {
      const before = working();
      const request = { message: name, paths: [''] };
      const done = await commitWork(repo.scope, { name }, request).catch((error) => {
        expect(['not-found', 'refused']).toContain(error.code);
      });
      expect(working()).toEqual(before);
      const added = done && repo.git('show', '--format=', '--minimal').match(/^\+\w.*/gm);
      expect((added ?? []).filter((line) => !line.startsWith(`+${name}`))).toEqual([]);
    };
    const actions = {
      commit,
      async undo(name) {
        const others = working().filter((line) => !line.startsWith(name));
        await undoWork(repo.scope, { name }, { paths: [''] }).catch((error) => {
          expect(error.details.dependencies).not.toEqual([]);
        });
        expect(working().filter((line) => others.includes(line))).toEqual(others);
      },
      stage: () => repo.git('add', '-A'),
      delete: (name, file) => repo.shell(name, () => rmSync(repo.path(file), { force: true })),
    };

    for (const [turn, { author, path, action, at, removes, adds }] of steps.entries()) {
      const lines = linesIn(path);
      const added = Array.from({ length: adds ?? 0 }, (_, rank) => `${author} ${turn} ${rank}\n`);
      const text = lines.toSpliced(at % (lines.length + 1), removes, ...added).join('');
      await (action ? actions[action](author, path) : repo.edit(author, { [path]: text }));
    }
    for (const name of lastCommits) await commit(name);
    // Authors whose changes lie on each other's in both directions can only be committed together.
    const rest = { message: 'the rest', paths: [''], by: AUTHORS.join() };
    if (Object.keys(repo.shares()).length > 0) await commitWork(repo.scope, THE_PERSON, rest);
    repo.git('add', '-A');
    expect([repo.git('status', '--porcelain'), repo.shares()]).toEqual(['', {}]);
  });
  await fc.assert(property, { seed: 20, numRuns: 10, endOnFailure: true });
});
