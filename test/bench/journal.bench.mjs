import { Scratch } from '../support/scratch.mjs';
import { loadRecorder, numbered } from './inputs.mjs';
import {
  GIT_FLOOR,
  ms,
  mustRun,
  NODE_FLOOR,
  PAIR,
  sourceFiles,
  timeInTurns,
  times,
} from './measure.mjs';

const REPEAT_EDIT_MS = 2;

async function withRepo(files, recordIn, use) {
  const scratch = new Scratch(files);
  const record = (paths, author = 'alpha') => recordIn(scratch, { paths, author });
  try {
    await use(scratch, record);
  } finally {
    scratch.remove();
  }
}

async function timeRecording(scratch, record, size, report) {
  const paths = Object.keys(sourceFiles(size));
  const dirty = paths.slice(-Math.min(500, size / 20));
  scratch.write(Object.fromEntries(dirty.map((path) => [path, 'changed\n'])));
  await record(undefined, 'beta');
  const edit = (path, round) =>
    scratch.write({ [path]: numbered(200).with(100, `// ${round}\n`).join('') });
  const editing = (pathOf) => ({
    before: (round) => edit(pathOf(round), round),
    run: (round) => record([pathOf(round)]),
  });

  const time = await timeInTurns(
    {
      status: () => mustRun(scratch, GIT_FLOOR),
      repeat: editing(() => paths[0]),
      first: editing((round) => paths[round + 1]),
      created: editing((round) => `src/new${round}.ts`),
      tree: () => record(),
    },
    { rounds: 20 },
  );
  const where = `${size} files, ${dirty.length} changed`;
  const floor = `git status ${ms(time.status)}`;
  report({
    work: `Record a repeat edit, ${where}`,
    measured: ms(time.repeat),
    target: `≤ ${REPEAT_EDIT_MS} ms`,
    met: time.repeat <= REPEAT_EDIT_MS,
  });
  const withGit = { first: 'a first edit', created: 'a new file', tree: 'the whole tree' };
  for (const [name, work] of Object.entries(withGit)) {
    report({
      work: `Record ${work}, ${where}`,
      measured: `${ms(time[name])}, ${times(time[name], time.status)}`,
      floor,
      target: `≤ git status + ${2 * REPEAT_EDIT_MS} ms`,
      met: time[name] <= time.status + 2 * REPEAT_EDIT_MS,
    });
  }
}

async function timeCommands(scratch, record, size, report) {
  const path = 'src/part0/file0.ts';
  const pair =
    (...args) =>
    () =>
      mustRun(scratch, [...PAIR, '--agent', 'gamma', ...args], {
        env: { TMPDIR: scratch.base },
      });
  const afterEdit = (run, text) => ({
    async before(round) {
      scratch.write({ [path]: `${scratch.read(path)}// ${text} ${round}\n` });
      await record([path], 'gamma');
    },
    run,
  });
  const { node, status, ...time } = await timeInTurns(
    {
      node: () => mustRun(scratch, NODE_FLOOR),
      status: () => mustRun(scratch, GIT_FLOOR),
      commit: afterEdit(pair('commit', '-m', 'x'), 'kept'),
      'diff --mine': afterEdit(pair('diff', '--mine'), 'dropped'),
      'who <file>': pair('who', path),
      'check -- true': pair('check', '--', 'true'),
      undo: pair('undo'),
    },
    { rounds: 5, warmUp: 1 },
  );
  for (const [name, each] of Object.entries(time)) {
    report({
      work: `pair ${name}, ${size} files`,
      measured: `${ms(each)}, ${times(each, node + status)}`,
      floor: `node -e 0 + git status ${ms(node + status)}`,
    });
  }
}

const EXTREMES = {
  'one line in 10,000': [10_000, (lines, round) => lines.with(5000, `// ${round}\n`).join('')],
  'one line in 100,000': [100_000, (lines, round) => lines.with(5000, `// ${round}\n`).join('')],
  'a shuffle of 100,000 lines': [
    100_000,
    (lines, round) => lines.map((_, at) => lines[(at * (10 * round + 7)) % lines.length]).join(''),
  ],
  'a reformat of 100,000 lines': [
    100_000,
    (lines, round) => lines.map((line) => ' '.repeat(round + 1) + line).join(''),
  ],
  'a minified line of 2 MB': [100_000, (lines, round) => round + lines.join('').replace(/\s/g, '')],
};

async function timeExtremes(recordIn, report) {
  for (const [name, [count, rewrite]] of Object.entries(EXTREMES)) {
    const lines = numbered(count);
    await withRepo({ big: lines.join('') }, recordIn, async (scratch, record) => {
      const before = (round) => scratch.write({ big: rewrite(lines, round) });
      const task = { before, run: (round) => record(['big'], `agent${round % 2}`) };
      const time = await timeInTurns({ task }, { rounds: 3, warmUp: 1 });
      report({ work: `Record ${name}`, measured: ms(time.task) });
    });
  }
  for (const count of [500, 5000]) {
    const files = sourceFiles(count);
    await withRepo(files, recordIn, async (scratch, record) => {
      scratch.write(Object.fromEntries(Object.keys(files).map((path) => [path, `${path}\n`])));
      const time = await timeInTurns({ task: () => record() }, { rounds: 1, warmUp: 0 });
      report({ work: `Record ${count} newly changed files`, measured: ms(time.task) });
    });
  }
}

export default async function run({ report }) {
  const recordIn = await loadRecorder();
  for (const size of [200, 50_000]) {
    await withRepo(sourceFiles(size), recordIn, async (scratch, record) => {
      await timeRecording(scratch, record, size, report);
      await timeCommands(scratch, record, size, report);
    });
  }
  await timeExtremes(recordIn, report);
}
