import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { launcherPath } from '../../launcher';
import { HOOK_TOOL } from '../../signs';

/** What opencode/hooks.ts answers. */
export interface Reply {
  refusal?: string;
  text?: string;
}

/** `opencode run` of version 1 exits at the end of its turn, and a wake would only lose the message. */
export const CAN_BE_WOKEN = process.argv[2] !== 'run';

export function serverCommand(): [string, ...string[]] {
  const command: [string, string] = [launcherPath(), 'mcp'];
  return process.platform === 'win32' ? ['cmd', '/d', '/c', 'call', ...command] : command;
}

/**
 * A `pair mcp` that answers the plugin's hooks, so that no call starts a process. It is started
 * again if it dies. Whatever fails, the answer is empty and the agent goes on.
 */
export class HookServer {
  readonly #folder: string;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #child: ChildProcess | undefined;
  #lastId = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  ask(payload: object, timeoutMs?: number): Promise<Reply> {
    if (!this.#child) this.#start();
    return new Promise((resolve) => {
      const id = this.#send('tools/call', {
        name: HOOK_TOOL,
        arguments: { host: 'opencode', ...payload },
      });
      const timer = timeoutMs && setTimeout(() => this.#settle(id, {}), timeoutMs);
      this.#waiting.set(id, (reply) => {
        clearTimeout(timer);
        resolve(reply);
      });
    });
  }

  close(): void {
    this.#child?.stdin?.end();
  }

  #start(): void {
    const [program, ...args] = serverCommand();
    const child = spawn(program, args, {
      cwd: this.#folder,
      env: { ...process.env, PAIR_HEADLESS: CAN_BE_WOKEN ? '' : '1' },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    this.#child = child;
    const forget = () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      for (const id of [...this.#waiting.keys()]) this.#settle(id, {});
    };
    child.on('error', forget).on('close', forget);
    child.stdin.on('error', forget);
    createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line));
    const clientInfo = { name: 'opencode', version: '1' };
    this.#send('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  }

  #send(method: string, params: object): number {
    const id = ++this.#lastId;
    this.#child?.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    return id;
  }

  #receive(line: string): void {
    try {
      const { id, result } = JSON.parse(line);
      this.#settle(id, JSON.parse(result?.content?.[0]?.text ?? '{}'));
    } catch {
      // It was no answer of ours.
    }
  }

  #settle(id: number, reply: Reply): void {
    this.#waiting.get(id)?.(reply);
    this.#waiting.delete(id);
  }
}
