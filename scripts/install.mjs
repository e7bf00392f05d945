// Installs the locked dependencies, unless they are already in place.
// With --if-missing, any installation will do: npm is in the middle of its own.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const project = new URL('..', import.meta.url);
const changedAt = (path) =>
  statSync(new URL(path, project), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isDue = process.argv.includes('--if-missing')
  ? changedAt('node_modules/esbuild') === 0
  : changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');

if (isDue) {
  // `npm install --global <git URL>` passes its own settings down.
  execSync('npm ci --ignore-scripts --include=dev --global=false --location=project', {
    cwd: fileURLToPath(project),
    stdio: 'inherit',
  });
}
