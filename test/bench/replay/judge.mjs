// Plays one run in one mode, and holds each edit, commit and undo against the oracle.
import { isDeepStrictEqual as isSame } from 'node:util';
import { expectedFile, isExpected } from '../../support/oracle.mjs';

/** `replay` is `{ checkout, tally, parses, run, mode }`. */
export async function judgeRun(replay, edits) {
  const { checkout, tally, run, mode } = replay;
  await checkout.start(run);
  for (const [at, edit] of edits.entries()) {
    const message = await checkout.edit(edit);
    const { file, author, before, after, harmsPeer } = edit;
    const order = edits.map((each) => each.author).join(',');
    const step = `edit ${at + 1} by ${author}`;
    const details = { file, expected: after, got: before, run, mode, order, step, message };
    tally.count('refusal', message !== undefined);
    tally.count('false-refusal', message !== undefined && !harmsPeer, details);
  }

  const start = checkout.state();
  for (const { versions } of run.files) {
    const { path, text } = versions.at(-1);
    if (start.working.get(path) !== text) throw new Error(`The edits did not rebuild ${path}.`);
  }
  await checkout.forEachFromHere(['commit', 'undo'], (command) =>
    tryOrders({ ...replay, command }, [], start),
  );
}

/** Tries every order that begins with the authors who are `done`. */
function tryOrders(replay, done, before) {
  const { checkout, run, command } = replay;
  const waiting = [...run.commits.keys()].filter((author) => !done.includes(author));
  return checkout.forEachFromHere(waiting, async (author) => {
    const error = await checkout.run(command, author);
    const after = checkout.state();
    const order = [...done, author];
    const goesOn = judgeStep({ ...replay, order, author, error, before, after });
    if (goesOn) await tryOrders(replay, order, after);
  });
}

/** Whether the order goes on. */
function judgeStep(step) {
  const { tally, run, command, order, error } = step;
  const results = run.files.map((file) => resultOf(step, file));
  const own = results.filter(({ isOwn }) => isOwn);
  const isStop = error?.code === 'refused';
  const hasFailed = error !== undefined && !isStop && error.code !== 'not-found';
  const named = blamed(own, error);

  tally.count('failure', hasFailed, named);
  tally.count('side-effect', error ? hasAnyEffect(step) : hasSideEffect(step), named);
  if (hasFailed) return false;
  judgeStop(step, own, isStop);
  if (isStop) return false;

  if (order.length < run.commits.length) {
    // A result that is wrong already is not counted again at each step that leaves it alone.
    for (const result of results) if (result.isOwn || result.hasChanged) judgeResult(step, result);
    return true;
  }
  const wrong = results.find(({ isRight }) => !isRight);
  const isClean = step.checkout.scratch.git('status', '--porcelain') === '';
  tally.count(`left-over-${command}`, wrong !== undefined || !isClean, wrong ?? named);
  return false;
}

/** The result of the file that Pair's error names, or else of one that several authors changed. */
function blamed(results, error) {
  const isNamed = ({ file }) => file.paths.some((path) => error?.message.includes(path));
  return results.find(isNamed) ?? results.find(({ file }) => !file.isApart) ?? results[0];
}

function hasAnyEffect({ checkout, before, after }) {
  // Git rewrites the index merely to refresh its times, so it is the entries that are compared.
  const comparable = (state) => ({ ...state, index: checkout.entriesOf(state.index) });
  return !isSame(comparable(before), comparable(after));
}

/** A commit must leave the working files alone, an undo HEAD, and both all other paths. */
function hasSideEffect({ run, command, before, after }) {
  const others = (texts) =>
    new Map([...texts].filter(([path]) => !run.files.some(({ paths }) => paths.includes(path))));
  const [kept, written] = command === 'commit' ? ['working', 'head'] : ['commit', 'working'];
  return (
    !isSame(before[kept], after[kept]) || !isSame(others(before[written]), others(after[written]))
  );
}

function resultOf({ run, mode, command, order, author, error, before, after }, file) {
  const isIn = (each) => order.includes(each) === (command === 'commit');
  const oracle = cachedOracle(file, [...run.commits.keys()].filter(isIn));
  const side = command === 'commit' ? 'head' : 'working';
  const strays = file.paths.filter((path) => path !== oracle.path && after[side].has(path));
  const got = after[side].get(oracle.path) ?? after[side].get(strays[0]);
  const misplaced = strays.length > 0 ? `(there is a file at ${strays}) ` : '';
  return {
    file,
    oracle,
    got,
    isOwn: file.versions.some((version) => version.author === author),
    hasChanged: file.paths.some((path) => before[side].get(path) !== after[side].get(path)),
    isRight: strays.length === 0 && isExpected(oracle, got),
    expected: oracle.texts[0],
    run,
    mode,
    order: order.join(','),
    step: `${command} by ${author}`,
    message: misplaced + (error?.message ?? ''),
  };
}

const answers = new WeakMap();

function cachedOracle(file, authors) {
  if (!answers.has(file)) answers.set(file, {});
  const known = answers.get(file);
  known[authors] ??= expectedFile(file.versions, authors);
  return known[authors];
}

function judgeStop(step, results, isStop) {
  const { tally, run, command, order, error } = step;
  const last = run.commits.length - 1;
  const isReal = order.every((author, at) => author === (command === 'commit' ? at : last - at));
  // A clean merge that breaks the syntax is a good reason to stop.
  const merges = ({ file, oracle }) =>
    !oracle.conflict && !oracle.texts.every((text) => breaksSyntax(step, file, text));
  if (!isReal && !results.every(merges)) return tally.count('right-stop', isStop);

  const kind = isReal ? 'real-order-stop' : 'needless-stop';
  const isForName = isStop && error.details.dependencies?.some((each) => each.kind === 'name');
  tally.count(kind, isStop, blamed(results, error));
  tally.count(`${kind}-for-name`, isForName);
}

function judgeResult(step, result) {
  const { tally, command } = step;
  const { file, oracle, got, isRight } = result;
  tally.count('unparsable', breaksSyntax(step, file, got), result);
  if (file.isApart) return tally.count('wrong-apart', !isRight, result);

  tally.count(oracle.conflict ? 'wrong-in-conflict' : 'wrong-in-merge', !isRight, result);
  tally.count('wrong-overlap', !isRight);
  tally.count(`wrong-overlap-${command}`, !isRight);
  tally.count('result-in-conflict', oracle.conflict !== undefined);
}

/** A text that an author really left is not Pair's doing. */
function breaksSyntax({ parses, before }, { versions, paths }, text) {
  if (versions.some((version) => version.text === text)) return false;
  const parsesIn = (texts) => paths.some((path) => parses(path, texts.get(path)));
  return parses(paths.at(-1), text) === false && parsesIn(before.head) && parsesIn(before.working);
}
