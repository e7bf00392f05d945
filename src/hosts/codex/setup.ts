import { join } from 'node:path';
import { isObject } from '../../core/json';
import {
  HOOK_SECONDS,
  type HookSlot,
  hookCommands,
  hookEntries,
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
  'before-tool': TOOL_FIELDS,
  'after-tool': TOOL_FIELDS,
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

export const codexSetup: HostSetup = {
  title: 'Codex',
  programs: ['codex'],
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
      .map((path) => ({
        message: 'All hooks are off.',
        fix: `Remove features.hooks from ${path}.`,
      }));

    const reviews = valueAt(user, ['hooks', 'state']);
    const hookFiles = [join(repo.root, HOOKS_FILE), join(codexHome(), 'hooks.json')];
    const isReviewed = Object.keys(isObject(reviews) ? reviews : {}).some((key) =>
      hookFiles.some((path) => key.startsWith(`${path}:pre_tool_use:`)),
    );
    const isTrusted = valueAt(user, ['projects', repo.root, 'trust_level']) === 'trusted';
    return [
      ...switchedOff,
      ...(isTrusted ? [] : [{ message: 'This folder is not trusted.', fix: TRUST_STEP }]),
      ...(isReviewed ? [] : [{ message: 'The hooks have not been reviewed.', fix: REVIEW_STEP }]),
    ];
  },
};
