import { join } from 'node:path';
import { isObject } from '../../core/base/json';
import { mainWorktree } from '../../core/git/folders';
import {
  HOOK_SECONDS,
  type HookSlot,
  hookCommands,
  hookEntries,
  hooksAreOff,
  inHome,
  inProcessHook,
  serverEntry,
} from '../setup/entries';
import { valueAt } from '../setup/merge';
import type { HostSetup, Placement } from '../setup/wiring';
import { codexHooks } from './hooks';

const HOOKS_FILE = '.codex/hooks.json';
const CONFIG_FILE = '.codex/config.toml';
/** Codex warns of a longer one for the end of a session. */
const SESSION_END_SECONDS = 3;
const TRUST_STEP = 'Start codex here and trust this folder.';
const REVIEW_STEP = "Review and trust Pair's hooks when Codex asks, or with /hooks.";

/** Codex strips the rest. The server needs the name that the shell has, and the home to wake in. */
const SERVER_VARIABLES = ['PAIR_AGENT', 'PAIR_ROLE', 'CODEX_HOME'];

const TOOL_FIELDS = ['tool_name', 'tool_input', 'tool_use_id'];
/** Each must be in every such event: a field that is missing fails the hook. */
const IN_PROCESS_FIELDS: Partial<Record<HookSlot['type'], string[]>> = {
  prompt: ['prompt'],
  'subagent-start': ['agent_id', 'transcript_path'],
  'before-tool': TOOL_FIELDS,
  'after-tool': [...TOOL_FIELDS, 'tool_response'],
  'turn-end': ['stop_hook_active'],
};

export const codexHome = () => process.env.CODEX_HOME || inHome('.codex');

function hookFor({ type, matcher }: HookSlot, placement: Placement) {
  const fields = IN_PROCESS_FIELDS[type];
  const timeout = type === 'session-end' ? SESSION_END_SECONDS : HOOK_SECONDS;
  const hook = fields
    ? inProcessHook('pair', fields, { host: 'codex', if_listed: placement.isInHome || undefined })
    : { type: 'command', command: hookCommands('codex', placement).here, timeout };
  return { matcher, hooks: [hook] };
}

function entriesAt(settings: unknown, at: string[]): [string, unknown][] {
  const table = valueAt(settings, at);
  return isObject(table) ? Object.entries(table) : [];
}

export const codexSetup: HostSetup = {
  title: 'Codex',
  programs: ['codex'],
  oldest: {
    version: '0.154.0',
    otherwise: 'its hooks do not give the folder in which a command runs',
  },
  traces: () => [codexHome()],

  parts: () => [
    {
      id: 'codex hooks',
      inRepo: HOOKS_FILE,
      inHome: join(codexHome(), 'hooks.json'),
      intolerances: ['comments', 'a byte order mark'],
      entries: (placement) => hookEntries(codexHooks, (slot) => hookFor(slot, placement)),
    },
    {
      id: 'codex tools',
      inRepo: CONFIG_FILE,
      inHome: join(codexHome(), 'config.toml'),
      entries: () => [serverEntry('mcp_servers', { env_vars: SERVER_VARIABLES })],
    },
  ],

  steps: [TRUST_STEP, `${REVIEW_STEP} Until then it skips them.`],

  obstacles(repo, read) {
    const userFile = join(codexHome(), 'config.toml');
    const user = read(userFile);
    const switchedOff = [join(repo.root, CONFIG_FILE), userFile]
      .filter((path) => valueAt(read(path), ['features', 'hooks']) === false)
      .map((path) => hooksAreOff('features.hooks', path));

    // On Windows, Codex ignores the letter case of these paths, and may store them in lower case.
    const fold = (path: string) => (process.platform === 'win32' ? path.toLowerCase() : path);
    // For a linked worktree, Codex keeps the trust and the review under the main one.
    const roots = [repo.root, mainWorktree(repo)?.root ?? repo.root];
    const hookFiles = [
      ...roots.map((root) => join(root, HOOKS_FILE)),
      join(codexHome(), 'hooks.json'),
    ];
    const isReviewed = entriesAt(user, ['hooks', 'state']).some(([key]) =>
      hookFiles.some((path) => fold(key).startsWith(`${fold(path)}:pre_tool_use:`)),
    );
    const isTrusted = entriesAt(user, ['projects']).some(
      ([path, project]) =>
        roots.map(fold).includes(fold(path)) && valueAt(project, ['trust_level']) === 'trusted',
    );
    return [
      ...switchedOff,
      ...(isTrusted ? [] : [{ message: 'This folder is not trusted.', fix: TRUST_STEP }]),
      ...(isReviewed ? [] : [{ message: 'The hooks have not been reviewed.', fix: REVIEW_STEP }]),
    ];
  },
};
