import { existsSync, statSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startDashboard } from '../support/dashboard.mjs';
import { scratchRepo } from '../support/fixtures';

function send(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { method: body === undefined ? 'GET' : 'POST', ...options }, async (response) => {
      resolve({
        status: response.statusCode,
        headers: response.headers,
        body: await text(response),
      });
    })
      .on('error', reject)
      .end(body);
  });
}

async function ask(url, root, name, input = {}) {
  const body = JSON.stringify({ type: 'request', id: 1, root, name, input });
  return JSON.parse((await send(`${url}request`, { body })).body);
}

test('only its own page, with the token, gets an answer', async () => {
  const { url } = await startDashboard(scratchRepo());
  const { origin, hostname } = new URL(url);
  const statusOf = async (...args) => (await send(...args)).status;
  expect(hostname).toBe('127.0.0.1');
  expect((await send(url)).headers['content-security-policy']).toContain("default-src 'none'");
  expect(await statusOf(url, { headers: { origin } })).toBe(200);

  for (const path of ['/', '/events', '/request', `/${'x'.repeat(24)}/`]) {
    expect(await statusOf(origin + path)).toBe(403);
  }
  expect(await statusOf(url, { headers: { host: 'localhost.example.invalid' } })).toBe(403);
  for (const other of ['http://example.invalid', 'http://127.0.0.1:1', 'null']) {
    expect(await statusOf(`${url}request`, { body: '{}', headers: { origin: other } })).toBe(403);
  }
  expect(await statusOf(url, { path: `${new URL(url).pathname}../cli.js` })).toBe(404);
  expect(await statusOf(`${url}request`, { body: 'not JSON' })).toBe(400);
  expect(
    await statusOf(`${url}request`, { body: '', headers: { 'content-length': 2 ** 21 } }),
  ).toBe(413);
});

test('started by nobody it only reads, and leaves the repository untouched', async () => {
  const repo = scratchRepo();
  // A status that may lock the index would now rewrite it.
  utimesSync(repo.path('src/a.ts'), 1, 1);
  const indexBefore = statSync(repo.path('.git/index')).mtimeMs;
  const { url, output } = await startDashboard(repo);
  expect(output.stdout).toContain('read-only');

  for (const name of ['status', 'board', 'commits', 'diff', 'changes', 'turns']) {
    expect(await ask(url, repo.root, name)).toHaveProperty('result');
  }
  expect((await ask(url, repo.root, 'say', { text: 'hi' })).error.message).toContain('read-only');
  expect((await ask(url, repo.root, 'undo')).error.message).toContain('read-only');
  expect(existsSync(repo.path('.pair'))).toBe(false);
  expect(statSync(repo.path('.git/index')).mtimeMs).toBe(indexBefore);
});

test("started by an agent it has that agent's rights, in one repository", async () => {
  const [repo, other] = [scratchRepo(), scratchRepo()];
  repo.json(['claim', 'src', '--agent', 'claude']);
  const { url } = await startDashboard(repo, ['--port', '0', '--agent', 'codex']);
  const errorOf = async (...args) => (await ask(url, ...args)).error.message;

  expect((await ask(url, repo.root, 'say', { text: 'hi' })).result.agent).toBe('codex');
  expect(await errorOf(repo.root, 'release', { paths: ['src'], force: true })).toContain(
    'Only the person',
  );
  expect(await errorOf(repo.root, 'undo', { by: 'claude' })).toContain('Only the person');
  expect(await errorOf(repo.root, 'preview', { by: 'a', paths: ['../home'] })).toContain('outside');
  expect(await errorOf(repo.root, 'init')).toContain('may not ask');
  expect(await errorOf(other.root, 'status')).toContain('another repository');
  expect(await errorOf(repo.root, 'status', { repo: other.root })).toContain('no field');
  expect(await errorOf(repo.root, 'diff', { paths: ['../home'] })).toContain('outside');
});

test('a page is sent only the first of very many files, with their count', async () => {
  const repo = scratchRepo();
  repo.json(['say', 'hi', '--agent', 'claude']);
  repo.write(Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`new/${at}.txt`, 'x\n'])));
  const { url } = await startDashboard(repo);
  const { authors, changes, rest } = (await ask(url, repo.root, 'changes')).result;
  expect([authors[0].files, authors[0].listed.length, changes.length]).toEqual([1001, 1000, 1000]);
  expect(rest.count).toBe(0);
});

test('a taken port is passed over by default, and an error when it was asked for', async () => {
  const repo = scratchRepo();
  const first = new URL((await startDashboard(repo, [])).url);
  const second = new URL((await startDashboard(repo, [])).url);
  expect(Number(first.port)).toBeGreaterThanOrEqual(8787);
  expect(second.port).not.toBe(first.port);
  expect(second.pathname).not.toBe(first.pathname);
  expect(repo.pair(['ui', '--port', first.port])).toMatchObject({
    status: 1,
    stderr: `Port ${first.port} is in use. Choose another with --port.\n`,
  });
});

test.skipIf(process.platform === 'win32')(
  'it runs no command of a repository that was put in the place of a submodule',
  async () => {
    const repo = scratchRepo();
    const marker = join(repo.base, 'marker');
    repo.git('init', '-q', 'made');
    repo.git('-C', 'made', 'commit', '-qm', 'first', '--allow-empty');
    repo.commit({ '.gitmodules': '[submodule "made"]\npath = made\n' });
    repo.git('-C', 'made', 'config', 'core.fsmonitor', `touch ${marker} #`);
    repo.write({ 'made/a.txt': 'new\n' });

    const { url } = await startDashboard(repo);
    expect((await ask(url, repo.root, 'status')).result.changes).toMatchObject([{ path: 'made' }]);
    for (const name of ['diff', 'changes', 'turns']) await ask(url, repo.root, name);
    expect(existsSync(marker)).toBe(false);
    repo.git('status');
    expect(existsSync(marker)).toBe(true);
  },
);
