// Turns a run's commits into agents' edits, and tells from the texts alone where they meet.
import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
import { linesOf, tokensOf } from '../../support/oracle.mjs';

const WORD = /[\p{L}\p{N}]/u;
const INDENTATION_MATTERS = /\.(py|ya?ml|md|rst)$|Makefile$/;

/**
 * Every line that a file ever has, in order, with the steps that add and remove it. A step is a
 * hunk, or the file's creation, deletion or renaming. It `touches` earlier authors' steps.
 */
export function weave({ versions }) {
  const lines = linesOf(versions[0].text).map((text) => ({ text }));
  const steps = [];
  for (const [at, version] of versions.slice(1).entries()) {
    const { author, path, text, hunks } = version;
    const before = versions[at];
    const earlier = [...steps];
    const move = path !== before.path && { author, kind: 'move', path: before.path, to: path };
    if (move) steps.push({ ...move, touches: earlier, removed: [], added: [] });

    const kind = kindOfChange(before.text, text);
    const present = lines.filter(({ removedBy }) => !removedBy);
    const newLines = linesOf(text);
    for (const { oldStart, removed, newStart, added } of hunks) {
      const next = present[oldStart + removed];
      const end = next ? lines.indexOf(next) : lines.length;
      const around = lines.slice(Math.max(0, lines.indexOf(present[oldStart - 1])), end + 1);
      const isMet = (other) =>
        kind !== 'replace' ||
        other.kind !== 'replace' ||
        around.some(({ addedBy, removedBy }) => addedBy === other || removedBy === other);
      const step = { author, kind, path, touches: earlier.filter(isMet) };
      step.removed = present.slice(oldStart, oldStart + removed);
      step.added = newLines.slice(newStart, newStart + added).map((text) => ({ text }));
      for (const line of step.removed) line.removedBy = step;
      for (const line of step.added) line.addedBy = step;
      lines.splice(end, 0, ...step.added);
      steps.push(step);
    }
  }
  return { lines, steps, isApart: steps.every(({ touches }) => touches.length === 0) };
}

function kindOfChange(before, after) {
  if (before === undefined) return 'write';
  return after === undefined ? 'delete' : 'replace';
}

/** One edit for each file of each commit, in order. A rename is an edit of its own. */
export function wholeFileEdits({ commits, files }) {
  const done = new Set();
  return commits.flatMap((_, author) =>
    files.flatMap((file) => {
      const own = file.steps.filter((step) => step.author === author);
      const groups = [own.filter(isMove), own.filter((step) => !isMove(step))];
      return groups
        .filter((steps) => steps.length > 0)
        .map((steps) => editOf(file, steps, done))
        .map((edit) => (edit.kind === 'replace' ? { ...edit, kind: 'write' } : edit));
    }),
  );
}

/** One edit for each hunk, in an order that the run's commit ids seed. */
export function interleavedEdits({ commits, files }) {
  const done = new Set();
  const all = files.flatMap((file) => file.steps.map((step) => ({ file, step })));
  const isReady = ({ file, step }) => {
    const moves = file.steps.filter((other) => isMove(other) && other.to === step.path);
    const first = [...step.touches, ...moves.filter(({ author }) => author === step.author)];
    return !done.has(step) && first.every((other) => done.has(other));
  };
  return all.map((_, turn) => {
    const ready = all.filter(isReady);
    const draw = createHash('sha256').update(`${commits} ${turn}`).digest().readUInt32BE();
    const { file, step } = ready[draw % ready.length];
    return editOf(file, [step], done);
  });
}

const isMove = ({ kind }) => kind === 'move';
const textOf = (lines) => lines.map(({ text }) => text).join('');

/** The edit that makes `steps`, which it adds to those that are `done`. */
function editOf(file, steps, done) {
  const isThere = ({ addedBy, removedBy }) =>
    (!addedBy || done.has(addedBy)) && !done.has(removedBy);
  const { author, kind, path, to } = steps[0];
  const ofPeers = file.steps.filter((step) => done.has(step) && step.author !== author);
  const harmsPeer = steps.some((step) => harms(step, ofPeers));
  const before = textOf(file.lines.filter(isThere));
  for (const step of steps) done.add(step);
  const after = textOf(file.lines.filter(isThere));
  return { file, author, kind, path, to, before, after, harmsPeer };
}

/** Whether a step takes a word from a peer's line, or brings back what a peer removed. */
function harms(step, ofPeers) {
  if (step.kind !== 'replace') return ofPeers.length > 0;
  const { taken, given } = wordChanges(step);
  if (taken.some(({ line }) => ofPeers.includes(line.addedBy))) return true;

  if (INDENTATION_MATTERS.test(step.path) && dedentsPeer(step, ofPeers)) return true;

  const bringsBackWord = (peer) =>
    wordChanges(peer).taken.some(({ word }) => given.some((each) => each.word === word));
  const bringsBackLine = (peer) =>
    peer.removed.some(
      ({ text }) => WORD.test(text) && step.added.some((line) => line.text === text),
    );
  return step.touches.some(bringsBackWord) || ofPeers.some(bringsBackLine);
}

function dedentsPeer({ removed, added }, ofPeers) {
  const isDedented = ({ text }) =>
    added.some(
      (line) => line.text.trimStart() === text.trimStart() && line.text.length < text.length,
    );
  return removed.some((line) => ofPeers.includes(line.addedBy) && isDedented(line));
}

/** Punctuation counts as a word, and white space does not. */
function wordChanges({ removed, added }) {
  const wordsIn = (lines) =>
    lines
      .flatMap((line) => tokensOf(line.text).map((word) => ({ word, line })))
      .filter(({ word }) => word.trim() !== '');
  const comparator = (a, b) => a.word === b.word;
  const parts = diffArrays(wordsIn(removed), wordsIn(added), { comparator });
  const wordsThatAre = (how) => parts.filter((part) => part[how]).flatMap(({ value }) => value);
  return { taken: wordsThatAre('removed'), given: wordsThatAre('added') };
}

/** The changed lines, with as many around them as it takes to name one place, as a host demands. */
export function replacementOf({ before, after }) {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const between = (lines) => lines.slice(head, lines.length - tail).join('');
  while (before.indexOf(between(old)) !== before.lastIndexOf(between(old))) {
    [head, tail] = [Math.max(0, head - 1), Math.max(0, tail - 1)];
  }
  return { oldText: between(old), newText: between(fresh), everywhere: false };
}
