// Usage: npm run test:hosts -- [vitest arguments]
// Installs the real hosts, builds Pair, and drives the hosts against a scripted model.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT } from '../support/scratch.mjs';
import { hasTmux } from './support/consoles.mjs';
import { ALL_HOSTS, offlinePrefix, provision } from './support/provision.mjs';

const options = { cwd: PROJECT, stdio: 'inherit' };

const obstacles = [
  ...ALL_HOSTS.map((host) => [host, provision(host)]),
  ['tests in a terminal', hasTmux() ? undefined : 'tmux is not installed'],
].filter(([, reason]) => reason !== undefined);
for (const [what, reason] of obstacles) console.error(`Skipping ${what}: ${reason}`);
if (obstacles.length > 0 && process.env.CI) process.exit(1);

for (const script of ['scripts/install.mjs', 'esbuild.config.mjs']) {
  execFileSync(process.execPath, [script], options);
}

const offline = offlinePrefix();
if (offline.length === 0)
  console.error('This system allows no private network. The hosts are only told to stay offline.');
const vitest = join(PROJECT, 'node_modules', 'vitest', 'vitest.mjs');
const [command, ...args] = [
  ...offline,
  ...[process.execPath, vitest, 'run', '--config', 'test/hosts/vitest.config.mjs'],
  ...process.argv.slice(2),
];
process.exitCode = spawnSync(command, args, options).status ?? 1;
