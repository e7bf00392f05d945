// Usage: npm run bench -- [suite…] [--rival '<command>'] [--data <search collection>]
// A suite is a file `<name>.bench.mjs` whose default export takes the options and a `report`.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

const SUFFIX = '.bench.mjs';

const { values: options, positionals } = parseArgs({
  options: { rival: { type: 'string' }, data: { type: 'string' } },
  allowPositionals: true,
});
const suites = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith(SUFFIX))
  .map((name) => name.slice(0, -SUFFIX.length));
const unknown = positionals.filter((name) => !suites.includes(name));
if (unknown.length > 0) throw new Error(`No suite ${unknown}. There are: ${suites.join(', ')}.`);

/** `met` is left out for a figure that has no target. */
function report({ work, measured, floor = '', target = '', met }) {
  const verdict = met === undefined ? '' : met ? 'met' : 'MISSED';
  console.log(`| ${work} | ${measured} | ${floor} | ${target} | ${verdict} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const suite of positionals.length > 0 ? positionals : suites) {
  console.log(`\n## ${suite}\n\n| Work | Measured | Floor | Target | |\n|---|---|---|---|---|`);
  await (await import(`./${suite}${SUFFIX}`)).default({ ...options, report });
}
