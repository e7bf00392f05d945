import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../core/base/format';
import { repoAround, silentScope } from '../../core/base/repo';
import type { HostEvent } from '../../core/guard/events';
import { recordFault } from '../../core/guard/health';
import { WAKE_TEXT, waitToWake } from '../../core/messages/wake';
import { HOST_LIMITS } from '../limits';

const HEADLESS_COMMANDS = ['exec', 'e', 'review', 'mcp-server', 'exec-server'];
const QUEUE_TIMEOUT_MS = 30 * SECOND;

/** Wakes the thread that this MCP server belongs to, by queueing a prompt for it. */
export class CodexWaker {
  readonly #program: string;
  readonly #closed: AbortSignal;
  #state: 'off' | 'waiting' | 'queued' = 'off';

  /** Undefined unless Codex's command line shows a session in a terminal, or the daemon of those. */
  static of([program, ...args]: string[], closed: AbortSignal): CodexWaker | undefined {
    const isHeadless = args.some((arg) => HEADLESS_COMMANDS.includes(arg));
    const isOtherFrontEnd = args.includes('app-server') && !args.includes('--managed-daemon');
    return program && !isHeadless && !isOtherFrontEnd ? new CodexWaker(program, closed) : undefined;
  }

  private constructor(program: string, closed: AbortSignal) {
    this.#program = program;
    this.#closed = closed;
  }

  /** The wait starts with the turn, since an interrupted turn has no hook at its end. */
  follow(event: HostEvent): void {
    if (event.type === 'prompt' && this.#state === 'queued') this.#state = 'off';
    if (this.#state !== 'off' || (event.type !== 'prompt' && event.type !== 'turn-end')) return;
    this.#state = 'waiting';
    this.#wakeWhenDue(event).catch((error) => {
      this.#state = 'off';
      if (!this.#closed.aborted) recordFault(event.cwd, 'codex', error);
    });
  }

  async #wakeWhenDue({ cwd, caller }: HostEvent): Promise<void> {
    const repo = repoAround(cwd);
    const scope = repo && { ...silentScope(repo), signal: this.#closed };
    const isDue = scope && (await waitToWake(scope, caller, HOST_LIMITS.wakeWaitMs));
    this.#state = isDue ? 'queued' : 'off';
    if (!isDue) return;
    const args = ['queue', `--thread=${caller.session?.id}`, `--message=${WAKE_TEXT}`];
    await promisify(execFile)(this.#program, args, { timeout: QUEUE_TIMEOUT_MS });
  }
}
