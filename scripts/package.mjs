// Usage: npm run package -- [--repository <address on GitHub or GitLab>]
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packForPublishing, packVsix } from './vsix.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const path = resolve(`${manifest.name}-${manifest.version}.vsix`);
try {
  const { values } = parseArgs({ options: { repository: { type: 'string' } } });
  const repository = values.repository ?? manifest.repository?.url ?? manifest.repository;
  console.log(`Made ${repository ? await packForPublishing(path, repository) : packVsix(path)}`);
  if (!repository) {
    console.log(
      "To publish it, add -- --repository <address>: the README's image and links need that.",
    );
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
