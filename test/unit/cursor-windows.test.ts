import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/scratch.mjs';

/** The adapter with Windows' rules for paths. A module mock would reach the other test files too. */
function loadForWindows() {
  const contents = ['cursor/hooks', 'hook/read']
    .map((path) => `export * from './src/hosts/${path}';`)
    .join('');
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: PROJECT },
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles;
  const load = (name) =>
    createRequire(import.meta.url)(name === 'node:path' ? 'node:path/win32' : name);
  const module = { exports: {} };
  new Function('module', 'require', text)(module, load);
  return module.exports;
}

const { cursorHooks, readHook } = loadForWindows();

// Payloads in the shape that others recorded. Cursor itself has not been run.
function eventOf(tool_name, tool_input) {
  const workspace_roots = ['/c:/Users/me/notes', '/d:/work/app'];
  const sent = { hook_event_name: 'preToolUse', conversation_id: 'one', workspace_roots, cwd: '' };
  return readHook(cursorHooks, cursorHooks.normalize({ ...sent, tool_name, tool_input }), {}).event;
}

test.each([
  ['Write', { file_path: 'd:\\work\\app\\a.js', content: '' }],
  ['Delete', { path: '/d:/work/app/a.js' }],
  ['ApplyPatch', '*** Begin Patch\n*** Delete File: /d:/work/app/a.js\n*** End Patch'],
])("%s finds its file and its root among Cursor's Windows paths", (tool, input) => {
  const { cwd, call } = eventOf(tool, input);
  expect(cwd).toBe('D:\\work\\app');
  expect(call.edits[0].path.toLowerCase()).toBe('d:\\work\\app\\a.js');
});

test('a command starts in the folder that it names, or else in the first root', () => {
  expect(eventOf('Shell', { command: 'ls', cwd: '/d:/work/app/src' }).cwd).toBe(
    'D:\\work\\app\\src',
  );
  expect(eventOf('Shell', { command: 'ls', cwd: '' }).cwd).toBe('C:\\Users\\me\\notes');
});
