// Takes the arguments that @vscode/test-electron gives desktop VS Code, and runs the suite in
// code-server and a headless browser instead.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { findCodeServer, startCodeServer } from '../../scripts/editors/code-server.mjs';
import { launchChromium } from '../support/chromium.mjs';
import { cleanEnvironment } from '../support/scratch.mjs';
import { TEST_SETTINGS } from '../support/workbench.mjs';

const GIVE_UP_MS = 180_000;

const { values, positionals } = parseArgs({ strict: false });
const folder = values['user-data-dir'];
const server = await startCodeServer(findCodeServer(), {
  folder,
  env: { ...cleanEnvironment(folder), PAIR_TEST_RESULTS: process.env.PAIR_TEST_RESULTS },
  settings: TEST_SETTINGS,
});
const browser = await launchChromium();
const page = await browser.newPage();

const remote = (path) =>
  `vscode-remote://${new URL(server.url).host}${pathToFileURL(path).pathname}`;
const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((key) => [
  key,
  remote(values[key]),
]);
const query = new URLSearchParams({ workspace: positionals[0], payload: JSON.stringify(payload) });

let finish;
const finished = new Promise((resolve) => {
  finish = resolve;
});
await page.exposeFunction('codeAutomationExit', finish);
await page.exposeFunction('codeAutomationLog', (_level, [line]) => {
  // The rest is the editor's own chatter.
  if (/^[✓✗]/.test(line)) console.log(line);
});
await page.goto(`${server.url}/?${query}`);

const exitCode = await Promise.race([finished, sleep(GIVE_UP_MS, 1, { ref: false })]);
await browser.close();
await server.stop();
process.exit(exitCode);
