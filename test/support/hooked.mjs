import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A scripted agent that plays Gemini CLI: it runs the real `pair hook` around what it does. */
export class ScriptedHost {
  constructor(scratch, name) {
    this.scratch = scratch;
    this.name = name;
  }

  async hook(event, fields) {
    const { child, done } = this.scratch.start(['hook', 'gemini'], {
      env: { PAIR_AGENT: this.name },
    });
    const common = { session_id: this.name, cwd: this.scratch.root, hook_event_name: event };
    child.stdin.end(JSON.stringify({ ...common, ...fields }));
    return JSON.parse((await done).stdout || '{}');
  }

  async prompt(prompt = 'a task') {
    // A prompt alone does not put Pair in use.
    if (!existsSync(join(this.scratch.root, '.pair'))) await this.hook('SessionStart', {});
    await this.hook('BeforeAgent', { prompt });
    return this;
  }

  /** Gives `refusal`, or else what the agent is `told` afterwards. */
  async call(tool_name, tool_input, act) {
    const { decision, reason } = await this.hook('BeforeTool', { tool_name, tool_input });
    if (decision === 'deny') return { refusal: reason };
    await act();
    const reply = await this.hook('AfterTool', { tool_name, tool_input, tool_response: {} });
    return { told: reply.hookSpecificOutput?.additionalContext };
  }

  edit(path, old_string, new_string) {
    return this.call('replace', { file_path: path, old_string, new_string }, () =>
      this.scratch.write({ [path]: this.scratch.read(path).replace(old_string, new_string) }),
    );
  }

  write(path, content) {
    return this.call('write_file', { file_path: path, content }, () =>
      this.scratch.write({ [path]: content }),
    );
  }

  /** Runs a script whose effects Pair cannot foresee. */
  runScript(path, act = () => once(this.scratch.spawn(process.execPath, [path]).child, 'close')) {
    return this.call('run_shell_command', { command: `node ${path}` }, act);
  }

  quit() {
    return this.hook('SessionEnd', { reason: 'exit' });
  }
}
