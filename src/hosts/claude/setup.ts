import { join } from 'node:path';
import { SECOND } from '../../core/base/format';
import { loadAllOperations } from '../../operations/table';
import { HOST_LIMITS } from '../limits';
import {
  HOOK_SECONDS,
  type HookSlot,
  hookCommands,
  hookEntries,
  hooksAreOff,
  inHome,
  inProcessHook,
  serverEntry,
  verbatimStart,
} from '../setup/entries';
import type { HostSetup, Part, SettingsEntry } from '../setup/wiring';
import { claudeHooks, TOOL_PREFIX } from './hooks';

const SERVER = 'plugin:pair:pair';

const LOCAL_SETTINGS = '.claude/settings.local.json';
const SHARED_SETTINGS = '.claude/settings.json';
const ENABLED: SettingsEntry = { at: ['enabledPlugins', 'pair@skills-dir'], value: true };

const TOOL_FIELDS = ['tool_name', 'tool_input', 'tool_use_id', 'permission_mode'];
/** The server is not up at the start of a session, nor at its end, so those take a process. */
const IN_PROCESS_FIELDS: Partial<Record<HookSlot['type'], string[]>> = {
  prompt: ['prompt'],
  'subagent-start': ['agent_type'],
  'before-tool': TOOL_FIELDS,
  'after-tool': [...TOOL_FIELDS, 'tool_response', 'error'],
  'turn-end': ['stop_hook_active', 'background_tasks'],
};

/** Each starts a wait that replaces the last. A turn that is interrupted or fails has no Stop. */
const WAKER_EVENTS = ['SessionStart', 'UserPromptSubmit'];

export const claudeFolder = () => process.env.CLAUDE_CONFIG_DIR || inHome('.claude');

function hookFor({ name, type, matcher }: HookSlot) {
  const fields = IN_PROCESS_FIELDS[type];
  const start =
    process.platform === 'win32'
      ? verbatimStart('hook claude')
      : { command: hookCommands('claude', { isInHome: false }).posix };
  const hook = fields
    ? inProcessHook(SERVER, [...fields, 'agent_id', 'transcript_path'], { host: 'claude' })
    : { type: 'command', ...start, timeout: HOOK_SECONDS };
  return { matcher, hooks: WAKER_EVENTS.includes(name) ? [hook, wakerHook()] : [hook] };
}

function wakerHook() {
  const timeout = HOST_LIMITS.wakeWaitMs / SECOND + HOOK_SECONDS;
  return {
    type: 'command',
    ...verbatimStart('hook claude --wake'),
    asyncRewake: true,
    timeout,
  };
}

/** A plugin in the skills folder loads with no marketplace, and so with no `claude` on the PATH. */
function pluginPart(id: string, file: string, entries: SettingsEntry[]): Part {
  return { id, inHome: join(claudeFolder(), 'skills', 'pair-guard', file), entries: () => entries };
}

/** The tools that change nothing but Pair's own state. */
async function harmlessTools(): Promise<string[]> {
  const isHarmless = new Map<string, boolean>();
  for (const [name, { tool, effect }] of await loadAllOperations()) {
    const key = TOOL_PREFIX + name.split(' ')[0];
    if (tool) isHarmless.set(key, effect !== 'destructive' && isHarmless.get(key) !== false);
  }
  return [...isHarmless.keys()].filter((key) => isHarmless.get(key));
}

export const claudeSetup: HostSetup = {
  title: 'Claude Code',
  programs: ['claude'],
  oldest: { version: '2.1.157', otherwise: "it does not load Pair's plugin" },
  traces: () => [claudeFolder()],

  async parts() {
    const items = await harmlessTools();
    const allowed: SettingsEntry = {
      at: ['permissions', 'allow'],
      items,
      isOurs: (rule) => items.some((item) => item === rule),
    };
    return [
      pluginPart('claude plugin', '.claude-plugin/plugin.json', [
        { at: ['name'], value: 'pair' },
        { at: ['description'], value: 'Guards a checkout that agents share. See pair setup.' },
        { at: ['defaultEnabled'], value: false },
      ]),
      pluginPart('claude tools', '.mcp.json', [serverEntry('mcpServers', { alwaysLoad: true })]),
      pluginPart('claude hooks', 'hooks/hooks.json', hookEntries(claudeHooks, hookFor)),
      // Only the local file is read by a session that starts in a subfolder.
      {
        id: 'claude settings',
        inRepo: LOCAL_SETTINGS,
        sharing: 'never',
        intolerances: ['comments'],
        entries: () => [ENABLED, allowed],
      },
      { id: 'claude shared', inRepo: SHARED_SETTINGS, sharing: 'only', entries: () => [ENABLED] },
    ];
  },

  steps: ['Trust this folder if Claude Code asks.'],

  obstacles(repo, read) {
    const inRepo = [LOCAL_SETTINGS, SHARED_SETTINGS].map((path) => join(repo.root, path));
    const files = [...inRepo, join(claudeFolder(), 'settings.json')];
    const deciding = files.find((path) => read(path).disableAllHooks !== undefined);
    if (deciding === undefined || read(deciding).disableAllHooks !== true) return [];
    return [hooksAreOff('disableAllHooks', deciding)];
  },
};
