import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS, senderOf } from '../../src/hosts/hook/adapters';
import { readHook } from '../../src/hosts/hook/read';
import { HOST_NAMES } from '../../src/hosts/signs';

const recorded = (host, name) =>
  JSON.parse(
    readFileSync(new URL(`../fixtures/hosts/${host}/${name}.json`, import.meta.url), 'utf8'),
  );

async function eventOf(host, sent, env = {}) {
  const adapter = await ADAPTERS[host]();
  const payload = typeof sent === 'string' ? recorded(host, sent) : sent;
  return readHook(adapter, adapter.normalize?.(payload) ?? payload, env)?.event;
}

const path = resolve('/repo/a.txt');
const oldToNew = {
  kind: 'replace',
  path,
  replacements: [{ oldText: 'old', newText: 'new', everywhere: false }],
};
const edits = (...each) => ({ call: { type: 'edit', edits: each } });
const probe = { call: { type: 'shell', command: 'node /opt/test/probe.cjs main' } };
const hunks = [{ anchors: [], oldLines: ['old'], newLines: ['new'], isAtEnd: false }];

describe('recorded payloads', () => {
  test.each([
    ['claude', 'PreToolUse.Edit', { type: 'before-tool', callId: 'toolu_2', ...edits(oldToNew) }],
    ['claude', 'PreToolUse.Write', edits({ kind: 'write' })],
    ['claude', 'PreToolUse.NotebookEdit', edits({ kind: 'opaque' })],
    ['claude', 'PreToolUse.Bash', probe],
    [
      'claude',
      'PostToolUseFailure.Bash.subdir',
      { type: 'after-tool', hasFailed: true, cwd: '/repo/sub' },
    ],
    ['claude', 'UserPromptSubmit', { type: 'prompt', prompt: 'SCRIPT_main' }],
    ['claude', 'Stop', { type: 'turn-end', hasBackgroundWork: false, canInform: true }],
    ['claude', 'Stop.active', { type: 'turn-end', canInform: false }],
    ['claude', 'SessionStart.clear', { type: 'session-start' }],
    ['claude', 'SessionEnd.other', { type: 'session-end' }],
    [
      'codex',
      'PreToolUse.apply_patch.add-update-move-delete',
      edits(
        { kind: 'write', path: resolve('/repo/new.txt'), content: 'x\n' },
        { kind: 'patch', path, hunks },
        { kind: 'patch', path: resolve('/repo/b.txt'), moveTo: resolve('/repo/sub/b2.txt'), hunks },
        { kind: 'delete', path: resolve('/repo/c.txt') },
      ),
    ],
    [
      'codex',
      'PreToolUse.apply_patch.from-shell.subdir',
      edits({ path: resolve('/repo/sub/e.txt') }),
    ],
    ['codex', 'PreToolUse.Bash', probe],
    ['codex', 'Stop', { type: 'turn-end' }],
    ['gemini', 'BeforeTool.replace', { canInform: false, ...edits(oldToNew) }],
    ['gemini', 'BeforeTool.run_shell_command', probe],
    ['gemini', 'BeforeAgent', { type: 'prompt', prompt: 'SCRIPT_main' }],
    ['gemini', 'AfterAgent', { type: 'turn-end' }],
    ['copilot', 'PreToolUse.Edit', edits(oldToNew)],
    ['copilot', 'PreToolUse.Write', edits({ kind: 'write', content: 'x' })],
    ['copilot', 'PreToolUse.Bash', probe],
    ['copilot', 'Stop', { type: 'turn-end' }],
  ])('%s %s', async (host, name, expected) => {
    expect(await eventOf(host, name)).toMatchObject(expected);
  });

  test.each([
    ['claude', 'PreToolUse.Read'],
    ['claude', 'SessionEnd.clear'],
    ['gemini', 'BeforeTool.read_file'],
    ['gemini', 'SessionEnd.clear'],
    ['copilot', 'PreToolUse.Read'],
    ['copilot', 'SessionEnd.complete'],
  ])('%s %s does not reach the guard', async (host, name) => {
    expect(await eventOf(host, name)).toBeUndefined();
  });

  test('a host that gives no call id gets one that links before and after', async () => {
    const idOf = async (host, name) => (await eventOf(host, name)).callId;
    const replace = await idOf('gemini', 'BeforeTool.replace');
    const write = await idOf('gemini', 'BeforeTool.write_file');
    expect(await idOf('gemini', 'AfterTool.replace')).toBe(replace);
    expect(await idOf('gemini', 'AfterTool.write_file')).toBe(write);
    expect(write).not.toBe(replace);
    expect(await idOf('copilot', 'PostToolUse.Edit')).toBe(
      await idOf('copilot', 'PreToolUse.Edit'),
    );
  });

  test("Claude Code's in-process form, in which every field is text, reads the same", async () => {
    const edit = recorded('claude', 'PreToolUse.Edit');
    const asText = { ...edit, tool_input: JSON.stringify(edit.tool_input) };
    expect(await eventOf('claude', asText)).toEqual(await eventOf('claude', edit));
    const stop = { ...recorded('claude', 'Stop'), background_tasks: '[{"id":"a"}]' };
    expect(await eventOf('claude', stop)).toMatchObject({ hasBackgroundWork: true });
    const silent = { ...stop, background_tasks: undefined };
    expect(await eventOf('claude', silent)).toMatchObject({ hasBackgroundWork: undefined });
  });

  test("Gemini CLI's command starts in the folder that it names", async () => {
    const payload = recorded('gemini', 'BeforeTool.run_shell_command');
    payload.tool_input.dir_path = 'src';
    expect((await eventOf('gemini', payload)).cwd).toBe(resolve('/repo/src'));
  });

  test("Copilot's patch tool arrives as Edit", async () => {
    const tool_input = '*** Begin Patch\n*** Delete File: a.txt\n*** End Patch';
    const payload = { ...recorded('copilot', 'PreToolUse.Edit'), tool_input };
    expect(await eventOf('copilot', payload)).toMatchObject(edits({ kind: 'delete', path }));
  });

  test.each([
    [{ CLAUDE_CODE_ENTRYPOINT: 'cli' }, 'acceptEdits', true],
    [{ CLAUDE_CODE_ENTRYPOINT: 'cli' }, 'dontAsk', false],
    [{ CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, 'acceptEdits', false],
  ])('Claude Code with %j in mode %s can ask: %s', async (env, permission_mode, canAsk) => {
    const payload = { ...recorded('claude', 'PreToolUse.Edit'), permission_mode };
    expect(await eventOf('claude', payload, env)).toMatchObject({ canAsk });
  });
});

const FROM_VSCODE = {
  timestamp: '2026-02-09T10:30:00.000Z',
  cwd: '/repo',
  sessionId: 'one',
  hookEventName: 'PreToolUse',
  tool_name: 'replace_string_in_file',
  tool_input: { filePath: '/repo/a.txt', oldString: 'old', newString: 'new' },
};
const FROM_CURSOR = {
  conversation_id: 'one',
  cursor_version: '2.0.0',
  hook_event_name: 'preToolUse',
  workspace_roots: ['/repo'],
  tool_name: 'Shell',
  tool_input: { command: 'ls', working_directory: 'src' },
};

test('payloads in the documented shapes of VS Code and Cursor are read', async () => {
  expect(await eventOf('vscode', FROM_VSCODE)).toMatchObject(edits(oldToNew));
  expect(await eventOf('cursor', FROM_CURSOR)).toMatchObject({
    cwd: resolve('/repo/src'),
    call: { command: 'ls' },
  });
});

test.each([
  ['claude', recorded('claude', 'PreToolUse.Edit'), 'claude'],
  ['claude', recorded('copilot', 'PreToolUse.Edit'), 'copilot'],
  ['claude', FROM_CURSOR, 'cursor'],
  ['copilot', FROM_VSCODE, 'vscode'],
  ['gemini', recorded('gemini', 'BeforeTool.replace'), 'gemini'],
])('a hook wired for %s knows who really sent it (%#)', (wired, payload, sender) => {
  expect(senderOf(wired, payload, {})).toBe(sender);
});

test.each(HOST_NAMES)(
  '%s is denied, not asked or allowed, when nobody can answer',
  async (host) => {
    const { reply } = await ADAPTERS[host]();
    const event = { type: 'before-tool', canAsk: false };
    for (const verdict of ['refuse', 'ask']) {
      const sent = JSON.stringify(reply({ ruling: { verdict, reason: 'Held.' } }, event, 'Pre'));
      expect(sent).toMatch(/"(deny|refusal)".*Held\./);
      expect(sent).not.toMatch(/allow|"ask"/);
    }
    const news = JSON.stringify(reply({ context: 'News.' }, { type: 'after-tool' }, 'Post'));
    expect(news).toContain('News.');
    expect(news).not.toMatch(/allow|deny|block/);
  },
);

test.each([
  ['mcp__files__write_file', 'other'],
  ['mcp__search__index', 'other'],
  ['mcp__code__find_and_replace', 'other'],
  ['mcp__files__read_file', undefined],
  ['mcp__tracker__getIssue', undefined],
  ['mcp__plugin_pair_pair__pair_commit', undefined],
])('the tool %s is recorded around: %s', async (tool_name, type) => {
  const event = await eventOf('claude', { ...recorded('claude', 'PreToolUse.Edit'), tool_name });
  expect(event?.call?.type).toBe(type);
});
