// The four parts of the rule in docs/own-work.md, for random histories of one file.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentAfter, historyOfSheet } from '../../src/core/ownership/changes';
import { joinedHistory } from '../../src/core/ownership/renames';
import { withRevisions } from '../../src/core/ownership/revise';
import { firstHistory, marksInTheWay, secondHistory, split } from '../../src/core/ownership/split';
import { expectedFile, isExpected } from '../support/oracle.mjs';
import { fileOf, markOf, sheetOfText, textIn } from '../support/ownership';

const BASE = Array.from({ length: 12 }, (_, at) => `call${at}(arg${at})\n`);
const [OLD_NAME, NEW_NAME] = ['old.js', 'new.js'];

const EDITS = {
  add: (lines, at, word) => lines.toSpliced(at, 0, `${word}(${word}x)\n`),
  replace: (lines, at, word) => lines.toSpliced(at, 1, `${word}(${word}y)\n`),
  remove: (lines, at) => lines.toSpliced(at, 1),
  extend: (lines, at, word) => lines.with(at, lines[at].replace(')', `, ${word})`)),
  restyle: (lines, at) =>
    lines.map((line, rank) => (rank < at ? line : line.replace(/\)\n/, ');\n'))),
  move: (lines, at) => [...lines.toSpliced(at, 2), ...lines.slice(at, at + 2)],
  rename: (lines) => lines,
};
const editOf = (...kinds) => fc.record({ kind: fc.constantFrom(...kinds), at: fc.nat(40) });
const edit = editOf('add', 'replace', 'remove', 'extend', 'move', 'rename');
const turn = fc.record({
  author: fc.constantFrom('alpha', 'beta', 'gamma'),
  // The oracle knows a restyle only where a change holds nothing else.
  edits: fc.oneof(
    { weight: 5, arbitrary: fc.array(edit, { minLength: 1, maxLength: 2 }) },
    fc.tuple(editOf('restyle')),
  ),
});
const script = fc.array(turn, { minLength: 2, maxLength: 4 });
const shuffle = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });

/** Records the turns as the journal does. `versions` are the oracle's, with a turn for an author. */
function play(turns) {
  const sheets = {
    [OLD_NAME]: sheetOfText(BASE.join(''), OLD_NAME),
    [NEW_NAME]: sheetOfText(undefined, NEW_NAME),
  };
  let [lines, path] = [BASE, OLD_NAME];
  const versions = [{ text: lines.join(''), path }];
  for (const [id, { author, edits }] of turns.entries()) {
    const write = (name, text) => {
      sheets[name] = withRevisions(sheets[name], [
        { mark: markOf(author, id), content: fileOf(text) },
      ]);
    };
    for (const [rank, { kind, at }] of edits.entries()) {
      lines = EDITS[kind](lines, at % lines.length, `${author}${id}${rank}`);
      if (kind === 'rename') {
        write(OLD_NAME, undefined);
        path = NEW_NAME;
      }
      write(path, lines.join(''));
      // An author who takes back all of a file's changes, all its own, leaves nothing to commit.
      fc.pre(sheets[path].changes.length > 0);
    }
    versions.push({ author: id, text: lines.join(''), path });
  }
  const [old, renamed] = [OLD_NAME, NEW_NAME].map((name) => historyOfSheet(sheets[name]));
  const history = path === OLD_NAME ? old : joinedHistory(OLD_NAME, old, NEW_NAME, renamed);
  return { history, versions };
}

const stateOf = (content) => ({ text: textIn(content), path: content.path ?? OLD_NAME });
const among = (ids) => (mark) => ids.includes(mark.turn);

/** Commits or undoes some turns. Undefined when that stops. */
function after(history, act, ids) {
  const isFirst = (mark) => among(ids)(mark) === (act === 'commit');
  const { content, obstacle } = split(history, isFirst);
  const remaining = act === 'commit' ? secondHistory : firstHistory;
  return obstacle ? undefined : remaining(history, isFirst, content);
}

test('in the order of writing, each commit is the file as that turn left it, and so is each undo in reverse', () => {
  const property = fc.property(script, (turns) => {
    const { history, versions } = play(turns);

    let [committing, undoing] = [history, history];
    for (const id of turns.keys()) {
      committing = after(committing, 'commit', [id]);
      expect(versions[id + 1]).toMatchObject(stateOf(committing.base));
      undoing = after(undoing, 'undo', [turns.length - 1 - id]);
      expect(versions[turns.length - 1 - id]).toMatchObject(stateOf(contentAfter(undoing)));
    }
  });
  fc.assert(property, { seed: 13, numRuns: 1000 });
});

test("any other selection gives git's clean merge, or stops and names what it needs", () => {
  const outcomes = { merged: 0, stopped: 0, needless: 0 };
  const property = fc.property(
    script,
    fc.subarray([0, 1, 2, 3], { minLength: 1 }),
    (turns, ids) => {
      const { history, versions } = play(turns);

      const oracle = expectedFile(versions, ids);
      // Whether a restyle follows a moved line back is open to both readings.
      const kinds = turns.flatMap(({ edits }) => edits.map(({ kind }) => kind));
      const leeway = kinds.includes('move') && kinds.includes('restyle') ? 'style' : undefined;
      const { content, obstacle } = split(history, among(ids));
      if (!obstacle) {
        outcomes.merged++;
        const { text, path } = stateOf(content);
        expect(
          { path, isRight: isExpected({ ...oracle, conflict: oracle.conflict ?? leeway }, text) },
          `${text} for ${oracle.texts}`,
        ).toEqual({
          path: oracle.path,
          isRight: true,
        });
        return;
      }
      outcomes[oracle.conflict ? 'stopped' : 'needless']++;
      const needed = marksInTheWay(history, among(ids), 'commit');
      expect(needed).not.toEqual([]);
      expect(
        split(history, (mark) => among(ids)(mark) || needed.includes(mark)).obstacle,
      ).toBeUndefined();
    },
  );
  fc.assert(property, { seed: 13, numRuns: 400 });
  expect(outcomes.stopped).toBeGreaterThan(10);
  expect(outcomes.needless).toBeLessThan(outcomes.merged / 20);
});

test.each(['commit', 'undo'])(
  'once every turn has had its %s, in any order, nothing is left',
  (act) => {
    const property = fc.property(script, shuffle, (turns, order) => {
      const { history: start } = play(turns);
      let history = start;
      for (let waiting = order; waiting.length > 0; ) {
        const next = waiting.find((id) => after(history, act, [id]));
        history = after(history, act, [next]);
        waiting = waiting.filter((id) => id !== next);
      }
      const goal = act === 'commit' ? contentAfter(start) : start.base;
      expect([history.base, contentAfter(history)].map(stateOf)).toEqual([goal, goal].map(stateOf));
    });
    fc.assert(property, { seed: 13, numRuns: 1000 });
  },
);
