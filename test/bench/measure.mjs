import { spawnSync } from 'node:child_process';
import { PAIR_BIN } from '../support/scratch.mjs';

let mostRounds = Infinity;

/** Shortens every repeated measurement, to try a suite out. */
export function limitRounds(limit) {
  mostRounds = limit;
}

export const limited = (rounds) => Math.min(rounds, mostRounds);

export function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

/**
 * The median milliseconds of each task. The tasks take turns, so that a change in the machine's
 * load falls on all of them alike. A task is a function, or `{ before, run }` to prepare untimed.
 */
export async function timeInTurns(tasks, { rounds = 40, warmUp = 3 } = {}) {
  const samples = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round < warmUp + limited(rounds); round++) {
    for (const [name, task] of Object.entries(tasks)) {
      await task.before?.(round);
      const start = performance.now();
      await (task.run ?? task)(round);
      if (round >= warmUp) samples[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(samples).map(([name, each]) => [name, median(each)]));
}

/** Runs a command in the scratch repository's clean environment. A failure would time nothing. */
export function mustRun(scratch, [command, ...args], { env, ...options } = {}) {
  const result = spawnSync(command, args, {
    cwd: scratch.root,
    env: { ...scratch.env, ...env },
    maxBuffer: 2 ** 30,
    ...options,
  });
  if (result.status === 0) return result;
  throw new Error(`${command} ${args.join(' ')} failed: ${result.error ?? result.stderr}`);
}

/** The text of an MCP tool's reply, which must be no error. */
export async function mustCall(server, tool, input, options) {
  const { text, isError } = await server.call(tool, input, options);
  if (isError) throw new Error(`pair_${tool} failed: ${text}`);
  return text;
}

export const NODE_FLOOR = [process.execPath, '-e', '0'];
export const GIT_FLOOR = ['git', 'status', '--porcelain'];
export const PAIR = [process.execPath, PAIR_BIN];

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const times = (value, floor) => `${(value / floor).toFixed(2)} ×`;

/** The rival's cell of a row. It is empty where no rival was timed. */
export function versus(ours, theirs) {
  return theirs === undefined ? '' : `${ms(theirs)}; Pair takes ${times(ours, theirs)} that`;
}

export const sourcePath = (index) => `src/part${Math.floor(index / 100)}/file${index}.ts`;

/** `count` small source files, a hundred to a folder. */
export function sourceFiles(count) {
  const entries = Array.from({ length: count }, (_, index) => [
    sourcePath(index),
    `export const value${index} = ${index};\n`,
  ]);
  return Object.fromEntries(entries);
}
