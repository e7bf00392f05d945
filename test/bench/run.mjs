// Usage: npm run bench -- [suite…] [options], which docs/performance.md describes.
// A suite is a file `<name>.bench.mjs` whose default export takes the options and a `report`.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { limitRounds } from './measure.mjs';

const SUFFIX = '.bench.mjs';
const OPTIONS = ['data', 'repo', 'runs', 'rounds', 'rival', 'rival-mcp', 'rival-setup'];

const { values, positionals } = parseArgs({
  options: Object.fromEntries(OPTIONS.map((name) => [name, { type: 'string' }])),
  allowPositionals: true,
});
const suites = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith(SUFFIX))
  .map((name) => name.slice(0, -SUFFIX.length));
const unknown = positionals.filter((name) => !suites.includes(name));
if (unknown.length > 0) throw new Error(`No suite ${unknown}. There are: ${suites.join(', ')}.`);

function countOption(name) {
  if (values[name] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a whole number from 1.`);
  return Number(values[name]);
}

limitRounds(countOption('rounds') ?? Infinity);
const inputs = { data: values.data, repo: values.repo, runs: countOption('runs') };

// What is timed runs without a shell, whose start would count against the rival.
const rival = {
  cli: values.rival?.split(' '),
  mcp: values['rival-mcp']?.split(' '),
  setup: values['rival-setup'],
};
const hasRival = Object.values(rival).some(Boolean);

function printRow(cells, rivalCell) {
  console.log(`| ${[...cells, ...(hasRival ? [rivalCell] : [])].join(' | ')} |`);
}

/** `met` is left out for a figure that has no target. */
function report({ work, measured, floor = '', target = '', met, rival = '' }) {
  const verdict = met === undefined ? '' : met ? 'met' : 'MISSED';
  printRow([work, measured, floor, target, verdict], rival);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const suite of positionals.length > 0 ? positionals : suites) {
  console.log(`\n## ${suite}\n`);
  printRow(['Work', 'Measured', 'Floor', 'Target', ''], 'Rival');
  printRow(Array(5).fill('---'), '---');
  await (await import(`./${suite}${SUFFIX}`)).default({ ...inputs, rival, report });
}
