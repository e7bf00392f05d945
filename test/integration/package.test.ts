import { execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { readZip } from '@vscode/vsce/out/zip';
import { expect, test } from 'vitest';
import { packForPublishing } from '../../scripts/vsix.mjs';
import { scratchRepo } from '../support/fixtures';
import { connectMcp } from '../support/mcp.mjs';
import { PROJECT } from '../support/scratch.mjs';

const manifest = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));

test('the npm package gives a pair that works outside the checkout', async () => {
  const repo = scratchRepo();
  // A copy with no scripts, since packing would rebuild dist/ under the other tests.
  const source = join(repo.base, 'source');
  const filter = (path) => !path.startsWith(join(PROJECT, 'dist', 'cache'));
  for (const name of ['dist', 'src', '.npmignore']) {
    cpSync(join(PROJECT, name), join(source, name), { recursive: true, filter });
  }
  writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  repo.write({ '../source/dist/cache/stale': '' });

  const shell = (command, cwd) =>
    execSync(command, { cwd, env: repo.env, stdio: 'pipe' }).toString();
  const npm = 'npm --offline --no-update-notifier';
  const [{ filename, files }] = JSON.parse(shell(`${npm} pack --json`, source));
  const paths = files.map(({ path }) => path);
  expect(paths).toContain('dist/THIRD-PARTY-NOTICES.txt');
  expect(paths.filter((path) => /^(src|dist\/cache)/.test(path))).toEqual([]);

  shell(`${npm} install --no-audit --prefix installed ./source/${filename}`, repo.base);
  const pair = join(repo.base, 'installed/node_modules/.bin/pair');
  expect(shell(`"${pair}" claim src --agent claude`, repo.root)).toContain('Claimed src');
  const server = await connectMcp(repo, { command: [pair, 'mcp'] });
  expect((await server.call('status')).text).toContain('claude');
  await server.close();
});

test('the .vsix holds every bundle, and no source or cache', async () => {
  scratchRepo().pair(['status']);
  const files = await listFiles({ cwd: PROJECT, packageManager: PackageManager.None });
  const bundles = readdirSync(join(PROJECT, 'dist')).filter(
    (name) => name !== 'cache' && name !== 'webview',
  );
  expect(files).toEqual(
    expect.arrayContaining([...bundles.map((name) => `dist/${name}`), manifest.icon, 'LICENSE']),
  );
  expect(files).toEqual(
    expect.arrayContaining([
      'l10n/bundle.l10n.zh-cn.json',
      'package.nls.zh-cn.json',
      'media/walkthrough/run.nls.zh-cn.md',
    ]),
  );
  expect(files.filter((path) => /^(src|test|node_modules|dist\/cache)/.test(path))).toEqual([]);
});

test('the notices hold the licences of what is bundled, also indirectly', () => {
  const notices = readFileSync(join(PROJECT, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of [
    'preact',
    'zod',
    'linkify-it',
    '@vscode/codicons',
    '@modelcontextprotocol/sdk',
  ]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
  }
});

test("given the repository, the .vsix's README leads there for its image and links", async () => {
  const vsix = join(scratchRepo().base, 'pair.vsix');
  await packForPublishing(vsix, 'git@github.com:owner/name.git');
  const files = await readZip(vsix, (name) => /^extension\/(readme\.md|package\.json)$/.test(name));
  const targets = [...String(files.get('extension/readme.md')).matchAll(/\]\(([^)]+)\)/g)].map(
    ([, target]) => target,
  );
  expect(targets).toContain('https://github.com/owner/name/raw/HEAD/media/screenshots/editor.png');
  expect(targets.filter((target) => !/^(https:|#)/.test(target))).toEqual([]);
  expect(String(files.get('extension/package.json'))).toContain(
    'https://github.com/owner/name.git',
  );
  await expect(packForPublishing(vsix, 'owner/name')).rejects.toThrow('takes an address');
});
