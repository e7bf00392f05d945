// Installs the locked dependencies, unless they are already in place.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const project = new URL('..', import.meta.url);
const changedAt = (path) =>
  statSync(new URL(path, project), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --ignore-scripts --include=dev', {
    cwd: fileURLToPath(project),
    stdio: 'inherit',
  });
}
