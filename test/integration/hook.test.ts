import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mcpAgent, scratchRepo } from '../support/fixtures';

const FILES = { 'a.txt': 'old\n' };

function recorded(scratch, host, name) {
  const text = readFileSync(
    new URL(`../fixtures/hosts/${host}/${name}.json`, import.meta.url),
    'utf8',
  );
  return JSON.parse(text.replaceAll('/repo', scratch.root.replaceAll('\\', '/')));
}

const hook = (scratch, host, payload, options?) =>
  scratch.pair(['hook', host], { input: JSON.stringify(payload), ...options });

function withClaimedFile() {
  const scratch = scratchRepo(FILES);
  scratch.json(['claim', 'a.txt', '--agent', 'holder']);
  return scratch;
}

test.each([
  ['claude', 'PreToolUse.Edit', { hookSpecificOutput: { permissionDecision: 'deny' } }],
  [
    'codex',
    'PreToolUse.apply_patch.add-update-move-delete',
    { hookSpecificOutput: { permissionDecision: 'deny' } },
  ],
  ['gemini', 'BeforeTool.replace', { decision: 'deny' }],
  ['copilot', 'PreToolUse.Edit', { permissionDecision: 'deny' }],
])(
  '%s is refused a claimed file in its own form, and hears nothing once it is free',
  (host, name, denial) => {
    const scratch = withClaimedFile();
    const { status, stdout } = hook(scratch, host, recorded(scratch, host, name));
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject(denial);
    expect(stdout).toContain('holder');

    scratch.json(['release', '--agent', 'holder']);
    expect(hook(scratch, host, recorded(scratch, host, name))).toEqual({
      status: 0,
      stdout: '',
      stderr: '',
    });
  },
);

test.each([
  ['', 'not a JSON object'],
  ['{"hook_event_name": "PreToolUse", "cwd": 7, "session_id": "one"}', 'cwd is not text'],
  ['{"hook_event_name": "Stop", "cwd": "."}', 'names no session'],
])('unreadable input %j lets the call through, and shows in the doctor', (input, cause) => {
  const scratch = scratchRepo(FILES);
  expect(scratch.pair(['hook', 'claude'], { input })).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(scratch.pair(['doctor']).stdout).toContain(cause);
});

test('a large payload with a byte order mark is read, and a bad name does not lift the guard', () => {
  const scratch = withClaimedFile();
  const payload = recorded(scratch, 'claude', 'PreToolUse.Edit');
  payload.tool_input.new_string = 'é'.repeat(500_000);
  const options = { input: `\ufeff${JSON.stringify(payload)}`, env: { PAIR_AGENT: 'human' } };
  expect(hook(scratch, 'claude', payload, options).stdout).toContain('"deny"');
});

test("the unlisted tool answers hooks, and names the session for the connection's other calls", async () => {
  const scratch = withClaimedFile();
  const env = { CLAUDE_CODE_SESSION_ID: 'stale', CLAUDE_PID: String(process.pid) };
  const server = await mcpAgent(scratch, { clientName: 'claude-code', env });
  const { tools } = await server.client.listTools();
  expect(tools.map(({ name }) => name)).not.toContain('pair_hook');

  const payload = recorded(scratch, 'claude', 'PreToolUse.Edit');
  expect((await server.call('hook', { ...payload, host: 'claude' })).text).toContain('"deny"');
  expect(await server.call('hook', { host: 'claude' })).toEqual({ text: '{}', isError: false });
  await server.call('claim', { paths: ['b.txt'] });
  expect(scratch.json(['status']).participants).toMatchObject([
    { name: 'claude', isGuarded: true },
    { name: 'holder' },
  ]);
});

test('a shell that shows no session is told it by the hook before its command', () => {
  const scratch = scratchRepo(FILES);
  const claimAs = (conversation_id, path) => {
    hook(scratch, 'cursor', {
      conversation_id,
      cursor_version: '2.0.0',
      hook_event_name: 'preToolUse',
      workspace_roots: [scratch.root],
      tool_name: 'Shell',
      tool_input: { command: `pair claim ${path}` },
    });
    return scratch.pair(['claim', path], { env: { CURSOR_AGENT: '1' } }).stdout;
  };
  expect(claimAs('one', 'x')).toContain('as cursor.');
  expect(claimAs('two', 'y')).toContain('as cursor-2.');
  expect(claimAs('one', 'z')).toContain('as cursor.');
});

test('the waking hook exits with 2 for a message, but not when headless or when wakes lead nowhere', () => {
  const scratch = scratchRepo(FILES);
  const start = recorded(scratch, 'claude', 'SessionStart.clear');
  hook(scratch, 'claude', start);
  scratch.json(['say', 'Secret plan', '--kind', 'question', '--to', 'claude', '--agent', 'peer']);
  const wake = (payload, CLAUDE_CODE_ENTRYPOINT = 'cli') =>
    scratch.pair(['hook', 'claude', '--wake'], {
      input: JSON.stringify(payload),
      env: { CLAUDE_CODE_ENTRYPOINT },
    });

  expect(wake(start, 'sdk-cli')).toEqual({ status: 0, stdout: '', stderr: '' });
  const { status, stderr } = wake(start);
  expect(status).toBe(2);
  expect(stderr).not.toContain('Secret plan');

  expect(wake({ ...start, hook_event_name: 'UserPromptSubmit', prompt: stderr }).status).toBe(0);
  expect(scratch.pair(['doctor']).stdout).toContain('Reconnect it');
});
