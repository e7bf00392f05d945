import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';
import { PROJECT } from '../support/scratch.mjs';

const START = join(PROJECT, 'scripts', 'start.mjs');
const isPosix = process.platform !== 'win32';

test.runIf(isPosix)('npm start opens a named repository in the installed editor', async () => {
  const repo = scratchRepo();
  const editor = join(repo.home, 'code');
  repo.write({ '../home/code': '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/arguments"\n' });
  chmodSync(editor, 0o755);
  const env = { PATH: repo.home + delimiter + repo.env.PATH, DISPLAY: 'none', INIT_CWD: repo.base };

  const { status } = await repo.spawn(process.execPath, [START, 'repo', '--in', 'desktop'], { env })
    .done;
  expect(status).toBe(0);
  const args = readFileSync(join(repo.home, 'arguments'), 'utf8').split('\n');
  expect(args).toEqual(
    expect.arrayContaining([`--extensionDevelopmentPath=${PROJECT}`, repo.root]),
  );
  expect(existsSync(repo.path('.pair'))).toBe(false);
});

test.runIf(isPosix)(
  'npm start serves a demo with scripted agents, and removes it after',
  async () => {
    const { child, output, done } = scratchRepo().spawn(process.execPath, [
      START,
      '--in',
      'dashboard',
    ]);
    onTestFinished(async () => void (child.kill('SIGTERM') && (await done)));
    await expect.poll(() => output.stdout).toContain('[scripted shell-demo] Posted');
    await expect.poll(() => output.stdout).toContain('http://127.0.0.1:');
    expect((await fetch(/http:\S+/.exec(output.stdout)[0])).status).toBe(200);

    const [, demo] = /about to work in (.+)/.exec(output.stdout);
    expect(existsSync(demo)).toBe(true);
    child.kill('SIGTERM');
    await done;
    expect(existsSync(demo)).toBe(false);
  },
);
