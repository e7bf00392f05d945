// Cursor and VS Code's older harness, played with payloads in their recorded and documented shapes.
// Neither has been run.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { hookCaller } from '../../src/hosts/caller';
import { hasServerInFile } from '../../src/hosts/cursor/server-files';
import { withMaker } from '../../src/hosts/expected-calls';
import { answerHook } from '../../src/hosts/hook/answer';
import { guardedRepo, HookedAgent, letMinutesPass, SOURCE, suggested } from '../support/guarded';

const FILES = { 'src/a.js': SOURCE, 'a.js': 'root\n' };
let calls = 0;

async function fire(host, payload) {
  const identify = (signs, id) => hookCaller(signs, id, undefined, {});
  const { reply, confirm } = await answerHook({ host, readPayload: () => payload, identify });
  await confirm?.();
  return reply && JSON.stringify(reply);
}

/** `call` gives the denial, if there is one. */
function chatOf(send, [prompt, before, after, stop]) {
  return {
    prompt: () => send({ hook_event_name: prompt, prompt: 'a task' }),
    stop: () => send({ hook_event_name: stop }),
    async call(tool_name, tool_input, act?) {
      const fields = { tool_name, tool_input, tool_use_id: `call-${++calls}\nfc_0` };
      const denial = await send({ hook_event_name: before, ...fields });
      if (denial) return denial;
      await act?.();
      await send({ hook_event_name: after, ...fields });
      return undefined;
    },
  };
}

async function cursorChat(scratch, id, workspace_roots = [scratch.root]) {
  const common = { conversation_id: id, session_id: id, cursor_version: '3.0.0', workspace_roots };
  const events = ['beforeSubmitPrompt', 'preToolUse', 'postToolUse', 'stop'];
  const chat = chatOf((fields) => fire('cursor', { ...common, ...fields }), events);
  await chat.prompt();
  const env = { ...scratch.env, CURSOR_AGENT: '1', CURSOR_CONVERSATION_ID: id };
  const write = (path, content) =>
    chat.call('Write', { file_path: scratch.path(path), content }, () =>
      scratch.write({ [path]: content }),
    );
  return {
    ...chat,
    write,
    edit: (path, before, after) => write(path, scratch.read(path).replaceAll(before, after)),
    async shell(command, cwd = '') {
      let output = '';
      const denial = await chat.call('Shell', { command, cwd }, () => {
        const { stdout, stderr } = spawnSync('sh', ['-c', command], {
          cwd: cwd || scratch.root,
          env,
        });
        output = `${stdout}${stderr}`;
      });
      return denial ?? output;
    },
  };
}

async function localChat(scratch, sessionId) {
  const common = { timestamp: '2026-02-09T10:30:00.000Z', cwd: scratch.root, sessionId };
  const send = ({ hook_event_name: hookEventName, ...fields }) =>
    fire('copilot', { ...common, hookEventName, ...fields });
  const chat = chatOf(send, ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop']);
  await chat.prompt();
  return chat;
}

async function withPeer() {
  const scratch = guardedRepo(FILES);
  const peer = new HookedAgent(scratch, 'peer');
  await peer.prompt();
  await peer.edit('src/a.js', 'return 1;', 'return limit;\n  // at most limit');
  return { scratch, peer };
}

describe('a whole file', () => {
  test.each([
    ['one character', (text) => text.replace('return limit', 'return limits'), undefined],
    ['one line less', (text) => text.replace('  // at most limit\n', ''), undefined],
    [
      'a new name in several places',
      (text) => text.replaceAll('limit', 'bound').replace('two', 'second'),
      undefined,
    ],
    ['an outdated read', () => SOURCE.replace('two', 'second'), 'deny'],
    ['all new text', () => 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n', 'deny'],
  ])("with %s is judged by what it does to an idle agent's lines", async (_, change, verdict) => {
    const { scratch, peer } = await withPeer();
    const chat = await cursorChat(scratch, 'one');
    const content = change(scratch.read('src/a.js'));
    expect(await chat.write('src/a.js', content)).toContain('deny');
    await peer.stop();
    expect((await chat.write('src/a.js', content))?.match('deny')?.[0]).toBe(verdict);
  });
});

describe('Cursor', () => {
  test('is refused under each name of its tools, and in the folder that a command names', async () => {
    const { scratch } = await withPeer();
    const chat = await cursorChat(scratch, 'one');
    const path = scratch.path('src/a.js');
    const patch = `*** Begin Patch\n*** Delete File: ${path}\n*** End Patch`;
    for (const [tool, input] of [
      ['StrReplace', { path, old_string: 'return limit', new_string: 'return 0' }],
      ['Write', { path, contents: '' }],
      ['ApplyPatch', patch],
      ['ApplyPatch', { patch }],
      ['Delete', { file_path: path }],
      ['Shell', { command: 'git checkout -- a.js', cwd: scratch.path('src') }],
    ]) {
      expect([tool, await chat.call(tool, input)]).toEqual([
        tool,
        expect.stringContaining('"deny"'),
      ]);
    }
    expect(await chat.call('Shell', { command: 'git checkout -- a.js', cwd: '' })).toBeUndefined();
  });

  test('works in the root that holds the target, and its turn ends there too', async () => {
    const { scratch, peer } = await withPeer();
    scratch.write({ '../notes/readme.md': '' });
    const chat = await cursorChat(scratch, 'one', [scratch.path('../notes'), scratch.root]);
    expect(await chat.edit('src/a.js', 'return limit', 'return 0')).toContain('deny');
    await chat.edit('a.js', 'root', 'by Cursor');
    expect((await peer.edit('a.js', 'by Cursor', 'mine')).reason).toContain('cursor (working');
    await chat.stop();
    expect((await peer.edit('a.js', 'by Cursor', 'mine')).verdict).toBe('allow');
  });

  test('two chats that are both about to call Pair are told apart', async () => {
    const scratch = guardedRepo(FILES);
    const [one, two] = [await cursorChat(scratch, 'one'), await cursorChat(scratch, 'two')];
    const guess = { session: { host: 'cursor', id: 'two' }, isGuessed: true };
    await one.call('MCP:pair_commit', { message: 'First' });
    letMinutesPass(1);
    await two.call('MCP:pair_commit', { message: 'Second' });
    const maker = await withMaker(guess, scratch.root, 'tool', 'commit {"message":"First"}');
    expect(maker.session.id).toBe('one');
  });

  test("the extension offers no server once setup has written one into Cursor's file", () => {
    const scratch = guardedRepo(FILES);
    expect(hasServerInFile(scratch.root)).toBe(false);
    scratch.json(['setup', 'cursor']);
    expect(hasServerInFile(scratch.root)).toBe(true);
  });
});

describe('a finished chat', () => {
  async function finished() {
    const scratch = guardedRepo(FILES);
    const old = await cursorChat(scratch, 'old');
    await old.edit('src/a.js', 'return 1', 'return 100');
    await old.stop();
    return { scratch, old, chat: await cursorChat(scratch, 'new') };
  }

  test('lets the next one commit its lines, but not discard them', async () => {
    const { scratch, chat } = await finished();
    expect(await chat.shell('git reset --hard')).toContain('"deny"');
    const command = suggested(await chat.shell('pair commit -m This'), 'pair commit --by');
    await chat.shell(command.replace('<message>', 'This'));
    expect(scratch.git('show', 'HEAD:src/a.js')).toContain('return 100');
  });

  test('is not swept up with the work of another task, unless it is named', async () => {
    const { scratch, chat } = await finished();
    await chat.edit('a.js', 'root', 'another task');
    const { agent_message: refusal } = JSON.parse(await chat.shell('git commit -am All'));
    await chat.shell(`pair ${suggested(refusal, 'commit --by')}`.replace('<message>', 'All'));
    expect(scratch.git('status', '--porcelain')).toBe('');
  });

  test('gives up a claim to the next one, and to nobody else', async () => {
    const scratch = guardedRepo(FILES);
    const old = await cursorChat(scratch, 'old');
    await old.shell('pair claim src a.js');
    await old.stop();
    const chat = await cursorChat(scratch, 'new');
    expect(scratch.pair(['claim', 'src', '--agent', 'other']).status).not.toBe(0);
    expect(await chat.shell('pair claim src/a.js')).toContain('as cursor-2.');
    expect(scratch.json(['status']).claims.flatMap(({ paths }) => paths)).toEqual([
      'a.js',
      'src/a.js',
    ]);
  });

  test('is protected again once it is prompted', async () => {
    const { old, chat } = await finished();
    await old.prompt();
    expect(await chat.shell('git commit -am This')).toContain('"deny"');
    await old.stop();
    expect(await chat.shell('pair commit --by cursor -m This')).toContain('Only the person');
  });

  test('is gone an hour after it was left, and comes back under its name', async () => {
    const { scratch, old, chat } = await finished();
    const peer = new HookedAgent(scratch, 'peer');
    letMinutesPass(59);
    await chat.prompt();
    await peer.prompt();
    expect((await peer.pair('adopt', { author: 'cursor', paths: ['.'] })).status).toBe(1);
    letMinutesPass(2);
    expect(
      (await peer.begin({ type: 'shell', command: 'git commit -am All' })).ruling,
    ).toBeUndefined();
    await old.prompt();
    expect((await peer.shell('git commit -am All')).reason).toContain('cursor (working');
  });
});

describe("VS Code's older harness", () => {
  const run = (chat, command, fields?) => chat.call('run_in_terminal', { command, ...fields });

  test("follows each chat's terminal into its folder", async () => {
    const { scratch } = await withPeer();
    const [one, two] = [await localChat(scratch, 'one'), await localChat(scratch, 'two')];
    const discard = 'git checkout -- a.js';
    await run(one, 'cd src');
    await run(one, 'cd nowhere');
    expect(await run(one, discard)).toContain('src/a.js');
    expect(await run(one, discard, { mode: 'async' })).toBeUndefined();
    expect(await run(two, discard)).toBeUndefined();
    expect(await run(one, `cd .. && rm src/a.js`)).toContain('deny');
    expect(await run(one, discard)).toContain('deny');
    await run(one, 'cd ..');
    expect(await run(one, discard)).toBeUndefined();
  });

  test('rules on its other tools that write, and credits what a rename changes', async () => {
    const { scratch } = await withPeer();
    const chat = await localChat(scratch, 'one');
    scratch.json(['claim', 'held.js', '--agent', 'holder']);
    const task = { label: 'Clean', type: 'shell', command: 'rm', args: ['a.js'] };
    for (const [tool, input] of [
      ['send_to_terminal', { id: 'x', command: 'git reset --hard' }],
      ['create_and_run_task', { task, workspaceFolder: scratch.path('src') }],
      ['vscode_renameSymbol', { symbol: 'a', newName: 'b', filePath: 'held.js' }],
    ]) {
      expect([tool, await chat.call(tool, input)]).toEqual([
        tool,
        expect.stringContaining('"deny"'),
      ]);
    }
    const rename = { symbol: 'root', newName: 'top', filePath: 'a.js' };
    await chat.call('vscode_renameSymbol', rename, () =>
      scratch.write({ 'a.js': 'top\n', 'b.js': 'top\n' }),
    );
    expect(scratch.pair(['diff', '--by', 'vscode']).stdout.match(/^\+top/gm)).toHaveLength(2);
  });

  test("its command in a terminal without any marker is not the person's", async () => {
    const scratch = guardedRepo(FILES);
    const chat = await localChat(scratch, 'one');
    const makerOf = (words) => withMaker({ isPerson: true }, scratch.root, 'cli', words);
    await chat.call('send_to_terminal', { terminalId: 1, command: 'pair release --force src' });
    expect(await makerOf('status')).toEqual({ isPerson: true });
    expect(await makerOf('release --force src')).toMatchObject({ session: { id: 'one' } });
    await chat.stop();
    expect(await makerOf('release --force src')).toEqual({ isPerson: true });
  });
});
