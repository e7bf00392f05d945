// Runs before the build, when npm installs Pair from a git URL or packs it.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_: gitSource, npm_config_global_prefix: prefix = '' } = process.env;

// To prepare a git URL, npm runs `npm install` in a temporary clone. Under --global that inherits
// the flag, so it installs no dependency and links the clone in place of the package's folder.
// npm would then unpack through the link, delete the clone, and report success.
const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'pair');
const isLink = existsSync(target) && lstatSync(target).isSymbolicLink();
if (gitSource && isLink && realpathSync(target) === realpathSync('.')) {
  unlinkSync(target);
  mkdirSync(target);
}

if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --ignore-scripts --include=dev --global=false --location=project', {
    stdio: 'inherit',
  });
}
