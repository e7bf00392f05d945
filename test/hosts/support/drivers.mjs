// How each host is started against a scripted model, and what its tools are called.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PAIR_BIN } from '../../support/scratch.mjs';
import { anthropic, google, responses } from './protocols.mjs';
import { packageOf } from './provision.mjs';

const KEY = 'made-up-key-for-a-scripted-model';

function writeHomeFile(scratch, path, content) {
  mkdirSync(dirname(join(scratch.home, path)), { recursive: true });
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  writeFileSync(join(scratch.home, path), text);
}

const claude = {
  protocol: anthropic,
  shellTool: 'Bash',
  mustReadFirst: true,
  prepare(scratch) {
    writeHomeFile(scratch, '.claude.json', {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [scratch.root]: { hasTrustDialogAccepted: true } },
    });
  },
  env: (url, scratch) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_TMPDIR: scratch.env.TMPDIR,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  }),
  // Prompts come as a stream, so that a headless session lives on between its turns.
  args: ({ resume, isInteractive }) => [
    ...['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    ...(resume ? ['--continue'] : []),
    ...(isInteractive
      ? []
      : ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json']),
  ],
  promptLine: (content) => JSON.stringify({ type: 'user', message: { role: 'user', content } }),
  turnEndMark: '"type":"result"',
  clearMark: '"type":"result"',
  becomeReady: (terminal) => terminal.sees('accept edits on'),
  read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    tool: 'Edit',
    input: { file_path, old_string, new_string },
  }),
  write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  mcp: (name, input) => ({ tool: `mcp__plugin_pair_pair__pair_${name}`, input }),
  spawn: ({ description, prompt, ...rest }) => ({
    tool: 'Agent',
    input: { description, prompt, run_in_background: true, ...rest },
  }),
};

/** Codex's default model has one tool, which runs a script that calls the others. */
export const codexCall = (name, input) => ({
  tool: 'exec',
  input: `text(JSON.stringify(await tools.${name}(${JSON.stringify(input)})));`,
});
const codexPatch = (...lines) =>
  codexCall('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n'));
const marked = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark);

const codex = {
  protocol: responses,
  shellTool: 'exec',
  prepare(scratch) {
    const settings = [
      'model_provider = "mock"',
      'check_for_update_on_startup = false',
      '[model_providers.mock]',
      'name = "mock"',
      'base_url = "http://127.0.0.1"',
      'env_key = "MOCK_KEY"',
      'wire_api = "responses"',
      '[analytics]',
      'enabled = false',
      '[features]',
      'daemon_updates = false',
      '[sandbox_workspace_write]',
      'exclude_slash_tmp = true',
      `[projects.${JSON.stringify(scratch.root)}]`,
      'trust_level = "trusted"',
    ];
    writeHomeFile(scratch, '.codex/config.toml', `${settings.join('\n')}\n`);
  },
  env: () => ({ MOCK_KEY: KEY }),
  // The daemon behind a terminal session takes no setting from the command line.
  aimAt(url, scratch) {
    const path = join(scratch.home, '.codex/config.toml');
    const text = readFileSync(path, 'utf8');
    writeFileSync(path, text.replace(/^base_url = .*/m, `base_url = "${url}/v1"`));
  },
  args: ({ prompt, resume, isInteractive }) =>
    isInteractive
      ? []
      : [
          'exec',
          '--dangerously-bypass-hook-trust',
          ...(resume ? ['resume', '--last'] : []),
          prompt,
        ],
  /** Takes the step that setup leaves to the user. */
  async becomeReady(terminal, scratch) {
    const isReviewed = readFileSync(join(scratch.home, '.codex/config.toml'), 'utf8').includes(
      'trusted_hash',
    );
    if (!isReviewed) await terminal.choose('2. Trust all and continue');
    await terminal.sees('Ask Codex to do anything');
  },
  /** The daemon that a terminal session starts, whose own stop command waits a minute for a turn. */
  leftoverPids: (scratch) =>
    ['daemon.pid', 'daemon-updater.pid']
      .map((name) => join(scratch.home, '.codex/app-server-daemon', name))
      .filter(existsSync)
      .map((path) => JSON.parse(readFileSync(path, 'utf8')).pid),
  edit: (path, before, after) =>
    codexPatch(`*** Update File: ${path}`, '@@', marked('-', before), marked('+', after)),
  write: (path, content) => codexPatch(`*** Add File: ${path}`, marked('+', content)),
  shell: (cmd) => codexCall('exec_command', { cmd, login: false }),
  mcp: (name, input) => codexCall(`mcp__pair__pair_${name}`, input),
  spawn: ({ description, prompt }) => ({
    namespace: 'collaboration',
    tool: 'spawn_agent',
    input: { task_name: description.toLowerCase().replaceAll(' ', '_'), message: prompt },
  }),
};

const gemini = {
  protocol: google,
  shellTool: 'run_shell_command',
  prepare(scratch) {
    writeHomeFile(scratch, '.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
    });
  },
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  }),
  becomeReady: (terminal) => terminal.sees('Type your message'),
  clearMark: 'Tips for getting started',
  args: ({ prompt, resume, isInteractive }) => [
    ...['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo'],
    ...(isInteractive ? [] : ['-p', prompt]),
    ...(resume ? ['--resume', 'latest'] : []),
  ],
  edit: (file_path, old_string, new_string) => ({
    tool: 'replace',
    input: { file_path, old_string, new_string, instruction: 'Change it.' },
  }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  mcp: (name, input) => ({ tool: `mcp_pair_pair_${name}`, input }),
};

const copilot = {
  protocol: anthropic,
  shellTool: 'bash',
  prepare() {},
  env: (url) => ({
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: 'claude-sonnet-4.5',
    COPILOT_ALLOW_ALL: 'true',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
  }),
  args: ({ prompt, resume, isInteractive }) =>
    isInteractive ? [] : ['-p', prompt, ...(resume ? ['--continue'] : [])],
  edit: (path, old_str, new_str) => ({ tool: 'edit', input: { path, old_str, new_str } }),
  write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it.' } }),
  mcp: (name, input) => ({ tool: `pair-pair_${name}`, input }),
  spawn: ({ description, prompt, ...rest }) => ({
    tool: 'task',
    input: {
      description,
      prompt,
      name: 'helper',
      agent_type: 'general-purpose',
      mode: 'background',
      ...rest,
    },
  }),
};

const vscode = {
  ...copilot,
  env: () => ({ COPILOT_OFFLINE: 'true', AI_AGENT: 'github_copilot_vscode_agent' }),
  program: process.execPath,
  args: ({ url }) => [
    join(import.meta.dirname, 'vscode-window.mjs'),
    join(packageOf('vscode'), 'dist', 'index.js'),
    url,
    PAIR_BIN,
  ],
  promptLine: (prompt, chat) => JSON.stringify({ chat, prompt }),
  turnEndMark: 'The turn is over.',
};

const opencode = {
  protocol: anthropic,
  shellTool: 'bash',
  prepare() {},
  env: (url) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'anthropic/claude-sonnet-4-5',
      autoupdate: false,
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
    }),
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    // It would wait for a package that only other plugins need.
    npm_config_offline: 'true',
  }),
  args: ({ prompt, resume, isInteractive }) =>
    isInteractive ? ['--auto'] : ['run', '--auto', ...(resume ? ['--continue'] : []), prompt],
  newChat: '/new',
  newChatMark: 'Ask anything',
  becomeReady: (terminal) => terminal.sees('Claude Sonnet'),
  edit: (filePath, oldString, newString) => ({
    tool: 'edit',
    input: { filePath, oldString, newString },
  }),
  write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  shell: (command, workdir) => ({ tool: 'bash', input: { command, workdir } }),
  mcp: (name, input) => ({ tool: `pair_pair_${name}`, input }),
  spawn: (input) => ({ tool: 'task', input: { ...input, subagent_type: 'general' } }),
};

const opencode2 = {
  ...opencode,
  shellTool: 'shell',
  // Its background service would outlive the test. Without a prompt, the test gives its own flags.
  args: (options) => [
    ...opencode.args(options),
    ...(options.prompt === null ? [] : ['--standalone']),
  ],
  edit: (path, oldString, newString) => ({ tool: 'edit', input: { path, oldString, newString } }),
  write: (path, content) => ({ tool: 'write', input: { path, content } }),
  shell: (command, workdir) => ({ tool: 'shell', input: { command, workdir } }),
  spawn: (input) => ({ tool: 'subagent', input: { ...input, agent: 'general' } }),
};

export const DRIVERS = { claude, codex, gemini, copilot, vscode, opencode, opencode2 };
