// Usage: npm test -- [suite…]
// Runs the checks, and goes on after a failure so that one run shows them all.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { runEditorSuite } from '../test/editor/run.mjs';
import { findChromium } from '../test/support/chromium.mjs';
import { findCodeServer, installCodeServer } from './editors/code-server.mjs';
import { downloadDesktopEditor } from './editors/desktop.mjs';

const REPORT = '.cache/vitest.json';

/** `needs` throws the reason why the suite cannot run. `run` gives `{ name, status }` for each test. */
const SUITES = {
  lint: { run: () => check('lint') },
  typecheck: { run: () => check('typecheck') },
  unit: { run: () => vitest('unit') },
  integration: { run: () => vitest('integration') },
  editor: { needs: anyEditor, run: runEditorSuite },
  dashboard: { needs: chromium, run: () => vitest('dashboard') },
  workbench: { needs: browserEditor, run: () => vitest('workbench') },
};

/** The workbench takes minutes by itself, so it runs only when it is named. */
const BY_DEFAULT = Object.keys(SUITES).filter((name) => name !== 'workbench');

function chromium() {
  if (!findChromium()) throw new Error('no Chromium or Chrome was found (CHROMIUM_PATH names one)');
}

function browserEditor() {
  chromium();
  if (!findCodeServer()) installCodeServer();
}

/** Gives the path of desktop VS Code, where code-server cannot stand in for it. */
async function anyEditor() {
  try {
    return browserEditor();
  } catch (first) {
    return downloadDesktopEditor().catch((second) => {
      throw new Error(`${first.message}, and ${second.message}`);
    });
  }
}

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

function check(script) {
  return [{ name: script, status: succeeds(`npm run --silent ${script}`) ? 'passed' : 'failed' }];
}

function vitest(project) {
  rmSync(REPORT, { force: true });
  const reporters = `--reporter=default --reporter=json --outputFile.json=${REPORT}`;
  const hasPassed = succeeds(`npx --no-install vitest run --project ${project} ${reporters}`);
  const files = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, 'utf8')).testResults : [];
  const results = files
    .flatMap((file) => file.assertionResults)
    .map(({ fullName, status }) => {
      return { name: fullName, status: /^(passed|failed)$/.test(status) ? status : 'skipped' };
    });
  // A file that does not load, or an error between tests, fails no single test.
  const isUnexplained = !hasPassed && !results.some(({ status }) => status === 'failed');
  return isUnexplained ? [...results, { name: 'the run as a whole', status: 'failed' }] : results;
}

async function runSuite({ needs, run }) {
  let provided;
  try {
    provided = await needs?.();
  } catch (error) {
    const status = process.env.CI ? 'failed' : 'skipped';
    return [{ name: `cannot run, because ${error.message}`, status }];
  }
  try {
    return await run(provided);
  } catch (error) {
    return [{ name: error.message, status: 'failed' }];
  }
}

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) {
  console.error(`There is no suite ${unknown}. There are: ${Object.keys(SUITES).join(', ')}.`);
  process.exit(2);
}

mkdirSync('.cache', { recursive: true });
const results = check('build').map((result) => ({ suite: 'build', ...result }));
const isBuilt = results[0].status === 'passed';
for (const suite of isBuilt ? (asked.length > 0 ? asked : BY_DEFAULT) : []) {
  console.log(`\n== ${suite}`);
  for (const result of await runSuite(SUITES[suite])) results.push({ suite, ...result });
}

console.log();
for (const { suite, name, status } of results) {
  if (status !== 'passed') console.log(`${status.toUpperCase()} ${suite}: ${name}`);
}
const count = (status) => results.filter((result) => result.status === status).length;
console.log(`${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
process.exitCode = count('failed') > 0 ? 1 : 0;
