import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { handleHostEvent } from '../../src/core/guard/handle';
import { createContext, locate } from '../../src/operations/context';
import { perform } from '../../src/operations/perform';
import { loadOperation } from '../../src/operations/table';
import { scopeOf, scratchRepo, useHomeOf } from './fixtures';
import { performAsPerson } from './journal';
import { PAIR_BIN } from './scratch.mjs';

/** A scratch repository whose home folder is also this process's, for the guard to run in. */
export function guardedRepo(files) {
  const scratch = scratchRepo(files);
  useHomeOf(scratch);
  const bin = join(scratch.base, 'bin');
  mkdirSync(bin);
  const shim = `#!/bin/sh\nexec "${process.execPath}" "${PAIR_BIN}" "$@"\n`;
  writeFileSync(join(bin, 'pair'), shim, { mode: 0o755 });
  scratch.env.PATH = `${bin}:${scratch.env.PATH}`;
  return scratch;
}

export function letMinutesPass(minutes) {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({
    toFake: ['Date'],
    now: Date.now() + minutes * 60_000,
    shouldAdvanceTime: true,
  });
}

/** Plays a host: it fires the hooks around real edits and real shell commands. */
export class HookedAgent {
  calls = 0;

  constructor(scratch, id, { canAsk = false, cwd = scratch.root } = {}) {
    this.scratch = scratch;
    this.id = id;
    this.common = {
      caller: { session: { host: 'claude', id } },
      cwd,
      canAsk,
      pairCommand: 'pair',
    };
  }

  async hook(event) {
    const canInform = event.type !== 'before-tool';
    const answer = await handleHostEvent({ ...this.common, canInform, ...event });
    await answer.confirm?.();
    return answer;
  }

  async prompt(prompt = `task of ${this.id}`) {
    await this.hook({ type: 'session-start' });
    return (await this.hook({ type: 'prompt', prompt })).context;
  }

  /** A subagent, which `stop` ends. */
  async spawn(id, task = `task of ${id}`) {
    const subagent = new HookedAgent(this.scratch, this.id);
    const { session } = this.common.caller;
    subagent.calls = 1000 * ++this.calls;
    subagent.common = {
      ...this.common,
      caller: { ...this.common.caller, session: { ...session, subagent: id } },
      assignment: { task, parentId: session.subagent },
    };
    await subagent.hook({ type: 'subagent-start' });
    return subagent;
  }

  async stop(fields) {
    return (await this.hook({ type: 'turn-end', ...fields })).context;
  }

  quit() {
    return this.hook({ type: 'session-end' });
  }

  /** Fires the first hook. `finish` fires the second, and gives what the model is told. */
  async begin(call) {
    const callId = `${this.id}-${++this.calls}`;
    const { ruling } = await this.hook({ type: 'before-tool', callId, call });
    const finish = async (hasFailed, output) =>
      (await this.hook({ type: 'after-tool', callId, call, hasFailed, output })).context;
    return { ruling, finish };
  }

  /** The person declines whatever the guard asks. */
  async perform(call, act) {
    const { ruling, finish } = await this.begin(call);
    if (ruling) return ruling;
    const { status = 0, output } = act() ?? {};
    return { verdict: 'allow', status, output, told: await finish(status !== 0, output) };
  }

  shell(command, fields) {
    return this.perform({ type: 'shell', command, ...fields }, () => {
      const env = { ...this.scratch.env, CLAUDE_CODE_SESSION_ID: this.id };
      const options = { cwd: this.common.cwd, env, encoding: 'utf8' };
      const { status, stdout, stderr } = spawnSync('bash', ['-c', command], options);
      return { status, output: stdout + stderr };
    });
  }

  /** Runs an operation in this process, which is several times quicker than the CLI. */
  async pair(name, input = {}) {
    const location = locate(this.common.cwd, undefined, {});
    const context = createContext(location, this.common.caller, { surface: 'cli', warn() {} });
    try {
      const result = await perform(name, input, context);
      return { status: 0, output: (await loadOperation(name)).render(result, context) };
    } catch (error) {
      return { status: 1, output: error.message };
    }
  }

  edit(path, oldText, newText) {
    const replacements = [{ oldText, newText, everywhere: false }];
    const edits = [{ kind: 'replace', path: this.scratch.path(path), replacements }];
    return this.perform({ type: 'edit', edits }, () =>
      this.scratch.write({ [path]: this.scratch.read(path).replace(oldText, newText) }),
    );
  }

  write(path, content) {
    const absolute = this.scratch.path(path);
    return this.perform(
      { type: 'edit', edits: [{ kind: 'write', path: absolute, content }] },
      () => {
        mkdirSync(dirname(absolute), { recursive: true });
        writeFileSync(absolute, content);
      },
    );
  }
}

export const SOURCE = 'function one() {\n  return 1;\n}\n\nfunction two() {\n  return 2;\n}\n';

/** A is mid-turn, has changed one line of src/a.js and has created src/new.js. B is live too. */
export async function twoAgents(optionsOfB) {
  const scratch = guardedRepo({
    'src/a.js': SOURCE,
    'src/b.js': 'const b = 1;\n',
    'package-lock.json': '{\n}\n',
    '.gitignore': 'build/\n',
  });
  scratch.git('switch', '-qc', 'side');
  scratch.commit({ 'side.txt': 'side\n' });
  scratch.git('switch', '-q', 'main');
  const a = new HookedAgent(scratch, 'a');
  const b = new HookedAgent(scratch, 'b', optionsOfB);
  await a.prompt('fix the parser');
  await b.prompt();
  await a.edit('src/a.js', 'return 1', 'return 100');
  await a.write('src/new.js', 'const fresh = true;\n');
  return { scratch, a, b };
}

/** Two agents in the middle of a turn, named claude and claude-2. */
export async function pairOfAgents(files) {
  const scratch = guardedRepo(files);
  const [a, b] = [new HookedAgent(scratch, 'a'), new HookedAgent(scratch, 'b')];
  await a.prompt();
  await b.prompt();
  return { scratch, a, b };
}

export function asPerson(scratch, name, input) {
  return performAsPerson({ scope: scopeOf(scratch) }, name, input);
}

/** Undefined when HEAD has no such file. */
export function head(scratch, path) {
  return scratch.git('ls-tree', 'HEAD', path) ? scratch.git('show', `HEAD:${path}`) : undefined;
}

/** The command that a message suggests, from its start to the end of the line. */
export function suggested(message, start) {
  return message.slice(message.indexOf(start)).split('\n')[0];
}
