import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CACHE, findProgram } from './programs.mjs';

const VERSION = '4.114.0';
const PREFIX = join(CACHE, `code-server-${VERSION}`);

/** conda-forge's wrapper script mangles arguments, so its entry point is run directly. */
function commandIn(prefix) {
  const command = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  return command.every(existsSync) ? command : undefined;
}

/** The command of an installed code-server, as a list. */
export function findCodeServer() {
  const onPath = findProgram('code-server');
  return (
    commandIn(PREFIX) ?? (onPath && (commandIn(dirname(dirname(realpathSync(onPath)))) ?? [onPath]))
  );
}

export function installCodeServer() {
  const micromamba = findProgram('micromamba');
  if (!micromamba) throw new Error('neither code-server nor micromamba is installed');
  console.log(`Installing code-server ${VERSION} from conda-forge into ${PREFIX}`);
  const source = ['--override-channels', '-c', 'conda-forge', `code-server=${VERSION}`];
  execFileSync(micromamba, ['create', '-q', '-y', '-p', PREFIX, ...source], { stdio: 'inherit' });
  return commandIn(PREFIX);
}

/**
 * Starts code-server on loopback, with all of its data in `folder`. Without a `password` anyone
 * on the machine can use it, which is for tests only.
 */
export async function startCodeServer(command, options) {
  const { folder, env, vsix, password, settings = {}, keybindings = [] } = options;
  const user = join(folder, 'data', 'User');
  mkdirSync(user, { recursive: true });
  writeFileSync(join(user, 'settings.json'), JSON.stringify(settings));
  writeFileSync(join(user, 'keybindings.json'), JSON.stringify(keybindings));
  const config = { auth: password ? 'password' : 'none', password, 'bind-addr': '127.0.0.1:0' };
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config), { mode: 0o600 });

  const [program, ...leading] = command;
  const args = [
    ...leading,
    ...['--config', join(folder, 'config.yaml')],
    ...['--user-data-dir', join(folder, 'data')],
    ...['--extensions-dir', join(folder, 'extensions')],
  ];
  // These would hand the call to an editor that is already running, or move it off loopback.
  const inherited = Object.entries(env).filter(
    ([name]) => !/^(VSCODE_|CODE_SERVER_|(HASHED_)?PASSWORD$|PORT$)/.test(name),
  );
  const childEnv = { ...Object.fromEntries(inherited), EXTENSIONS_GALLERY: '{}' };
  if (vsix)
    execFileSync(program, [...args, '--install-extension', vsix], { env: childEnv, stdio: 'pipe' });

  const disabled = ['telemetry', 'update-check', 'proxy', 'workspace-trust'];
  const server = spawn(program, [...args, ...disabled.map((each) => `--disable-${each}`)], {
    env: childEnv,
    stdio: ['ignore', 'pipe', 'pipe'],
    // A group of its own, so that its extension hosts and terminals end with it.
    detached: true,
  });
  const exited = once(server, 'exit');
  const kill = () => {
    process.off('exit', kill);
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  process.prependListener('exit', kill);
  return {
    url: await addressOf(server),
    pid: server.pid,
    exited,
    async stop() {
      kill();
      await exited;
    },
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (text) => {
      output = (output + text).slice(-4000);
      const [, url] = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output) ?? [];
      if (url) resolve(url);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server did not start: ${output}`)));
  });
}
