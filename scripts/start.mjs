// Usage: npm start -- [repo] [--in desktop|code-server|download|dashboard]
// With no repo, it makes a demo in which three scripted agents work.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { PAIR_BIN, PROJECT } from '../test/support/scratch.mjs';
import { answerThePerson, connectAgents, playDemo } from './demo/agents.mjs';
import { installOpener, untilOpened } from './demo/opener.mjs';
import { createDemoRepo } from './demo/repo.mjs';
import { findCodeServer, installCodeServer, startCodeServer } from './editors/code-server.mjs';
import { downloadDesktopEditor, findDesktopEditor } from './editors/desktop.mjs';
import { QUIET_SETTINGS } from './editors/settings.mjs';
import { signInAddress } from './editors/sign-in.mjs';
import { packVsix } from './vsix.mjs';

const STEP_MS = 2500;
/** How long the agents wait for someone to open the editor. */
const AUDIENCE_MS = 30_000;

/** In order of preference. Each throws if it cannot open the repository, and else gives `exited`. */
const WAYS = {
  desktop: () => openDesktop(findDesktopEditor()),
  'code-server': () => openCodeServer(findCodeServer() ?? installCodeServer()),
  download: async () => {
    const { resolveCliPathFromVSCodeExecutablePath } = await import('@vscode/test-electron');
    return openDesktop(resolveCliPathFromVSCodeExecutablePath(await downloadDesktopEditor()));
  },
  dashboard: () => run(process.execPath, [PAIR_BIN, 'ui', '--repo', root]),
};

const { values, positionals } = parseArgs({
  options: { in: { type: 'string' } },
  allowPositionals: true,
});
// npm runs scripts in the project's folder, and says where it was called.
const named = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
if (named && !existsSync(named)) fail(`${named} does not exist.`);
if (values.in && !Object.hasOwn(WAYS, values.in))
  fail(`--in takes ${Object.keys(WAYS).join(', ')}.`);

const demo = named ? undefined : createDemoRepo();
const root = named ?? demo.root;
const profile = mkdtempSync(join(tmpdir(), 'pair-editor-'));
process.on('exit', () => {
  demo?.remove();
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

if (demo) installOpener(profile);
const { name: way, exited } = await openSomehow(values.in ? [values.in] : Object.keys(WAYS));
if (demo)
  runAgents().catch((error) => console.error(`The scripted agents stopped: ${error.message}`));
const [code] = await exited;
process.exit(code ?? 0);

async function openSomehow(names) {
  for (const name of names) {
    try {
      return { ...(await WAYS[name]()), name };
    } catch (error) {
      console.log(`Not using ${name}: ${error.message}`);
    }
  }
  fail('Nothing could open the repository.');
}

async function runAgents() {
  console.log(`\nThree scripted agents, not models, are about to work in ${root}`);
  if (way !== 'dashboard') await untilOpened(profile, AUDIENCE_MS);
  const agents = await connectAgents(demo, console.log);
  await playDemo(demo, agents, STEP_MS);
  await answerThePerson(demo, agents);
}

function openDesktop(program) {
  if (!program) throw new Error('no desktop editor is installed, or there is no display');
  mkdirSync(join(profile, 'User'), { recursive: true });
  writeFileSync(join(profile, 'User', 'settings.json'), JSON.stringify(QUIET_SETTINGS));
  console.log(`Opening ${root} in ${program}. Close its window to stop.`);
  return run(program, [
    `--extensionDevelopmentPath=${PROJECT}`,
    `--user-data-dir=${profile}`,
    `--extensions-dir=${join(profile, 'extensions')}`,
    ...(demo ? ['--disable-workspace-trust'] : []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...['--new-window', '--wait', root],
  ]);
}

async function openCodeServer(command) {
  const password = randomBytes(18).toString('hex');
  const server = await startCodeServer(command, {
    folder: profile,
    env: demo?.env ?? process.env,
    vsix: packVsix(join(profile, 'pair.vsix')),
    settings: QUIET_SETTINGS,
    password,
  });
  const address = await signInAddress(
    `${server.url}/?folder=${encodeURIComponent(root)}`,
    password,
  );
  console.log(`\nOpen the editor in a browser, and press Ctrl+C here to stop:\n\n  ${address}\n`);
  console.log(`Through a forwarded port, use ${server.url} and the password ${password}`);
  return server;
}

async function run(program, args) {
  // Windows runs a .cmd file only through its shell.
  const shell = program.endsWith('.cmd');
  const quote = (word) => (shell ? `"${word}"` : word);
  const child = spawn(quote(program), args.map(quote), { stdio: 'inherit', shell });
  process.prependListener('exit', () => child.kill());
  await once(child, 'spawn');
  return { exited: once(child, 'exit') };
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
