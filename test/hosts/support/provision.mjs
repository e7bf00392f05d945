import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cleanEnvironment } from '../../support/scratch.mjs';

/** The makers' own packages, at the versions that docs/hosts.md describes. */
const PACKAGES = {
  // Its install script only puts the platform's binary in place.
  claude: { name: '@anthropic-ai/claude-code', version: '2.1.358', script: 'install.cjs' },
  codex: { name: '@openai/codex', version: '0.177.4' },
  gemini: { name: '@google/gemini-cli', version: '0.72.0' },
  copilot: { name: '@github/copilot', version: '1.0.102' },
  // The runtime of VS Code's agent. It is a library, which vscode-window.mjs drives.
  vscode: { name: '@github/copilot-sdk', version: '1.0.34', isLibrary: true },
  opencode: { name: 'opencode-ai', version: '1.19.5', script: 'postinstall.mjs' },
  opencode2: { name: '@opencode/cli', version: '2.2.5', script: 'postinstall.mjs' },
};

export const ALL_HOSTS = Object.keys(PACKAGES);
/** Those in which one window holds many chats. */
export const CHAT_HOSTS = ['vscode', 'opencode', 'opencode2'];
/** Those with a session to a terminal. */
export const HOST_NAMES = ALL_HOSTS.filter((host) => !CHAT_HOSTS.includes(host));
/** What Pair calls it. */
export const nameOf = (host) => host.replace(/\d$/, '');

const CACHE = process.env.PAIR_HOSTS_CACHE ?? join(homedir(), '.cache', 'pair-hosts');

const folderOf = (host) => join(CACHE, `${host}-${PACKAGES[host].version}`);
const readyMark = (host) => join(folderOf(host), 'ready');

export const packageOf = (host) => join(folderOf(host), 'node_modules', PACKAGES[host].name);
export const binFolderOf = (host) => join(folderOf(host), 'node_modules', '.bin');
export const programOf = (host) => join(binFolderOf(host), host);
export const isProvisioned = (host) => existsSync(readyMark(host));

/** Installs the host unless the cache has it. Returns why it cannot run, if it cannot. */
export function provision(host) {
  if (isProvisioned(host)) return undefined;
  try {
    install(host);
    writeFileSync(readyMark(host), '');
    return undefined;
  } catch (error) {
    return String(error.stderr || error.message).trim();
  }
}

function install(host) {
  const { name, version, script, isLibrary } = PACKAGES[host];
  const folder = folderOf(host);
  const home = join(folder, 'home');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });

  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefix', folder];
  execFileSync('npm', ['install', ...flags, `${name}@${version}`], { stdio: 'pipe' });
  const options = { cwd: home, env: cleanEnvironment(home), stdio: 'pipe' };
  if (script) execFileSync(process.execPath, [join(packageOf(host), script)], options);
  if (isLibrary) return;
  const [command, ...args] = [...offlinePrefix(), programOf(host), '--version'];
  execFileSync(command, args, options);
}

/**
 * The words that run a command with no network but loopback. Where the system allows, it also gets
 * its own processes, so that nothing that a host leaves running outlives it.
 */
export function offlinePrefix() {
  const script = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?';
  const candidates = [['-rnpf', '--kill-child', '--mount-proc'], ['-rn']].map((flags) => {
    return ['unshare', ...flags, 'sh', '-c', script, 'sh'];
  });
  return (
    candidates.find(([command, ...args]) => spawnSync(command, [...args, 'true']).status === 0) ??
    []
  );
}
