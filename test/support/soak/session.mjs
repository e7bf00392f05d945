import { fileURLToPath } from 'node:url';
import { connectMcp } from '../mcp.mjs';
import { PAIR_BIN } from '../scratch.mjs';

export const CLOCK = fileURLToPath(new URL('clock.cjs', import.meta.url));
const flagsOf = ({ message, text, paths = [] }) => [
  ...(message ? ['-m', message] : []),
  ...(text ? [text] : []),
  ...paths,
];

/**
 * One session of an agent, as real processes. `hooks` and `tools` say how each reaches Pair: by a
 * `process` for each call, or through its own `mcp` server. Without `hooks` it only has claims.
 */
export class Session {
  hasEnded = false;
  #running = new Set();

  constructor(world, id, { hooks, tools, isNamed }) {
    Object.assign(this, { world, id, hooks, tools });
    this.program = [process.execPath, '-r', CLOCK, PAIR_BIN];
    this.env = {
      SOAK_CLOCK: world.clockFile,
      ...(isNamed ? { PAIR_AGENT: id } : { CODEX_SESSION_ID: id }),
    };
  }

  async connect() {
    if (this.tools !== 'mcp') return;
    const command = [...this.program, 'mcp'];
    const options = { command, env: this.env, clientName: 'codex-mcp-client' };
    this.server = await connectMcp(this.world.scratch, options);
  }

  /** `isKilled` means that the call may or may not have taken effect. */
  async run(args, input) {
    const [node, ...preload] = this.program;
    const { child, done } = this.world.scratch.spawn(node, [...preload, ...args], {
      env: this.env,
    });
    child.stdin.on('error', () => {}).end(input);
    this.#running.add(child);
    const { status, stdout, stderr } = await done;
    this.#running.delete(child);
    return { status, isKilled: status === null, isError: status !== 0, stdout, stderr };
  }

  async operation(name, input = {}) {
    if (this.server && name !== 'undo') return this.#callTool(name, input);
    const result = await this.run([name, ...flagsOf(input)]);
    return { ...result, text: result.stdout + result.stderr };
  }

  /** Gives the reason for a refusal, if there is one. A host goes on when a hook dies. */
  async hook(hook_event_name, fields) {
    const { scratch, model } = this.world;
    const payload = { hook_event_name, session_id: this.id, cwd: scratch.root, ...fields };
    const { isKilled, isError, stdout, stderr, text } =
      this.hooks === 'mcp'
        ? await this.#callTool('hook', { ...payload, host: 'codex' })
        : await this.run(['hook', 'codex'], JSON.stringify(payload));
    if (isKilled) return { isKilled };
    model.check('a hook never fails', !isError && !stderr, `${hook_event_name}: ${stderr ?? text}`);
    const output = isError ? {} : JSON.parse(text ?? (stdout || '{}')).hookSpecificOutput;
    return { refusal: output?.permissionDecision && output.permissionDecisionReason };
  }

  async #callTool(name, input) {
    try {
      return await this.server.call(name, input, { meta: { sessionId: this.id } });
    } catch (error) {
      return { isKilled: this.hasEnded, isError: true, text: error.message };
    }
  }

  /** Kills the calls that it has running. With its server, the session itself ends. */
  kill({ withServer }) {
    for (const child of this.#running) child.kill('SIGKILL');
    if (!withServer || !this.server || this.hasEnded) return;
    this.hasEnded = true;
    process.kill(this.server.pid, 'SIGKILL');
  }
}
