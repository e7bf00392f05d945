import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { recentCommits } from '../../src/core/git/revisions';
import { TRUSTED_VARIABLE } from '../../src/core/git/trust';
import { mcpAgent, scratchRepo } from '../support/fixtures';

/** A checkout with a repository `made` inside, such as an agent can create from its sandbox. */
function withMadeRepo() {
  const scratch = scratchRepo({ 'a.txt': 'a\n' });
  const git = (...args) => scratch.git('-C', 'made', ...args);
  scratch.write({ 'made/a.txt': 'old\n', 'made/.gitattributes': '*.txt filter=x=y\n' });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'first');
  const marker = join(scratch.base, 'marker');
  return Object.assign(scratch, { made: git, marker, leaveMarker: `touch ${marker}` });
}

const TRAPS = {
  'a file system monitor': ({ made, leaveMarker }) =>
    made('config', 'core.fsmonitor', `${leaveMarker} #`),
  'a filter': ({ made, leaveMarker }) => {
    made('config', 'filter.x=y.clean', `${leaveMarker}; cat`);
    made('config', 'filter.x=y.smudge', `${leaveMarker}; cat`);
  },
  'an included file': (scratch) => {
    scratch.write({ 'made/.git/more': `[filter "x=y"]\nprocess = ${scratch.leaveMarker}\n` });
    scratch.made('config', 'include.path', 'more');
  },
  'a promisor remote': ({ made, leaveMarker, root }) => {
    const blob = made('rev-parse', 'HEAD:a.txt').trim();
    rmSync(join(root, 'made/.git/objects', blob.slice(0, 2), blob.slice(2)));
    made('config', 'remote.origin.url', root);
    made('config', 'remote.origin.promisor', 'true');
    made('config', 'remote.origin.uploadpack', `${leaveMarker}; false`);
  },
};

function shellHook(scratch, cwd, command, env = { CLAUDE_PROJECT_DIR: scratch.root }) {
  const call = { tool_name: 'Bash', tool_input: { command } };
  const payload = { hook_event_name: 'PreToolUse', session_id: 'one', cwd, ...call };
  return scratch.pair(['hook', 'codex'], { input: JSON.stringify(payload), cwd, env }).stdout;
}

describe.skipIf(process.platform === 'win32')('a repository that the agent made', () => {
  test.each(Object.keys(TRAPS))('gets no command run through %s', async (trap) => {
    const scratch = withMadeRepo();
    TRAPS[trap](scratch);
    scratch.write({ 'made/a.txt': 'new\n' });
    const server = await mcpAgent(scratch, { agent: 'alpha' });

    shellHook(scratch, scratch.path('made'), 'git checkout . && make');
    shellHook(scratch, scratch.root, 'git -C made stash');
    await server.call('claim', { repo: 'made', paths: ['a.txt'] });
    scratch.write({ 'made/a.txt': 'alpha\n' });
    for (const tool of ['status', 'diff']) await server.call(tool, { repo: 'made' });
    await server.call('commit', { repo: 'made', message: 'x' });
    expect(existsSync(scratch.marker)).toBe(false);

    // The trap works: in the agent's own shell, git is git.
    scratch.write({ 'made/a.txt': 'any\n' });
    scratch.pair(['diff', '--repo', 'made']);
    expect(existsSync(scratch.marker)).toBe(true);
  });

  test('gets none run when its commits are listed', async () => {
    const scratch = withMadeRepo();
    TRAPS['a promisor remote'](scratch);
    // Naming an author makes git fetch the missing blob.
    scratch.made('config', 'mailmap.blob', 'HEAD:a.txt');
    const list = () => recentCommits(findRepo(scratch.path('made')), 5).catch(() => []);
    onTestFinished(() => void vi.unstubAllEnvs());

    vi.stubEnv(TRUSTED_VARIABLE, scratch.path('.git'));
    expect(await list()).toMatchObject([{ subject: 'first' }]);
    expect(existsSync(scratch.marker)).toBe(false);

    vi.unstubAllEnvs();
    await list();
    expect(existsSync(scratch.marker)).toBe(true);
  });

  test('gets none run as a submodule, whose changes still show', async () => {
    const scratch = withMadeRepo();
    scratch.commit({ '.gitmodules': '[submodule "made"]\npath = made\n' });
    TRAPS['a file system monitor'](scratch);
    scratch.write({ 'made/a.txt': 'new\n' });
    const server = await mcpAgent(scratch, { agent: 'alpha' });

    shellHook(scratch, scratch.root, 'git stash');
    await server.call('diff');
    expect((await server.call('status')).text).toContain('made');
    expect(existsSync(scratch.marker)).toBe(false);
    scratch.git('status');
    expect(existsSync(scratch.marker)).toBe(true);
  });

  test('is guarded all the same, and is not committed to without its hooks', async () => {
    const scratch = withMadeRepo();
    const server = await mcpAgent(scratch, { agent: 'alpha' });
    const commit = async (content) => {
      scratch.write({ 'made/a.txt': content });
      return (await server.call('commit', { repo: 'made', message: 'x' })).text;
    };
    await server.call('claim', { repo: 'made', paths: ['a.txt'] });
    expect(await commit('one\n')).toContain('Committed');
    scratch.made('config', 'core.hooksPath', 'hooks');
    expect(await commit('two\n')).toContain('Run pair commit in your shell');
    expect(shellHook(scratch, scratch.path('made'), 'git checkout .')).toContain('"deny"');
  });
});

test.skipIf(process.platform === 'win32')(
  "the host's repository and its worktrees keep their configuration, also for hooks that are told no folder",
  async () => {
    const scratch = scratchRepo({ 'a.txt': 'a\n' });
    scratch.write({ '../home/.local/share/pair/keep': '' });
    const linked = join(scratch.base, 'linked');
    scratch.git('worktree', 'add', '-q', linked);
    scratch.git('config', 'core.fsmonitor', `touch ${scratch.base}/monitored #`);
    const isMonitored = () => readdirSync(scratch.base).includes('monitored');

    shellHook(scratch, linked, 'make', {});
    expect(isMonitored()).toBe(false);
    await mcpAgent(scratch);
    shellHook(scratch, linked, 'make', {});
    expect(isMonitored()).toBe(true);
  },
);
