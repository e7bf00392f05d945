import { resolve } from 'node:path';
import { isObject, type JsonObject } from '../../core/base/json';
import { readPatch } from '../codex/patch';
import {
  editCall,
  type HookAdapter,
  optionalTextIn,
  pathIn,
  replaceCall,
  replacement,
  shellCall,
  type ToolReader,
  textIn,
  wholeText,
  writeCall,
} from '../hook/adapter';

// The payloads are those of our own plugin. The tools are OpenCode's, which version 2 renamed.

const targetOf = (input: JsonObject, cwd: string) =>
  pathIn(input, 'filePath' in input ? 'filePath' : 'path', cwd);

const readPatchText: ToolReader = (input, cwd) =>
  editCall(...readPatch(textIn(input, 'patchText'), cwd));

const readShell: ToolReader = (input) => shellCall(input, input.background);

export const opencodeHooks: HookAdapter = {
  events: {
    prompt: { type: 'prompt', canInform: true },
    beforeTool: { type: 'before-tool' },
    afterTool: { type: 'after-tool', canInform: true },
    toolFailed: { type: 'after-tool', hasFailed: true },
    stop: { type: 'turn-end', canInform: true },
    interrupted: { type: 'turn-end' },
    deleted: { type: 'session-end' },
  },
  tools: {
    edit: (input, cwd) =>
      replaceCall(
        targetOf(input, cwd),
        replacement(input, 'oldString', 'newString', input.replaceAll),
      ),
    write: (input, cwd) => writeCall(targetOf(input, cwd), textIn(input, 'content')),
    apply_patch: readPatchText,
    patch: readPatchText,
    bash: readShell,
    shell: readShell,
  },
  otherTools: '.+_.+',
  pairToolPrefix: 'pair_pair_',

  normalize(payload) {
    const isShell = ['bash', 'shell'].includes(String(payload.tool_name));
    const input = isShell && isObject(payload.tool_input) ? payload.tool_input : {};
    const cwd = resolve(textIn(payload, 'cwd'), optionalTextIn(input, 'workdir') ?? '.');
    return { ...payload, cwd };
  },
  subagentOf(payload) {
    const id = optionalTextIn(payload, 'agent_id');
    if (id === undefined) return undefined;
    const task = optionalTextIn(payload, 'title')?.replace(/ \(@.*\)$/, '');
    return { id, task, parentId: optionalTextIn(payload, 'parent_id') };
  },
  canBeWoken: (env) => !env.PAIR_HEADLESS,
  reply: (answer) => (answer.ruling ? { refusal: wholeText(answer) } : { text: answer.context }),
};
