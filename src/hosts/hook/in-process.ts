import type { JsonObject } from '../../core/base/json';
import { keepReadersOpen } from '../../core/git/objects';
import { WatchedStatus } from '../../core/git/watched-status';
import { prepareWatched, startWatching } from '../../core/git/watches';
import type { HostEvent } from '../../core/guard/events';
import { type Connection, isSubagentCall } from '../caller';
import { OpenShells } from '../codex/open-shells';
import { CodexWaker } from '../codex/wake';
import { waitToWakeOpenCode } from '../opencode/wake';
import { isHostName, signsOf } from '../signs';
import { textIn } from './adapter';
import { answerHook, type HookAnswer } from './answer';

const MOST_CALLS_IN_FLIGHT = 100;
/** By then the host has dealt with the reply, and is waiting for its model. */
const AFTER_REPLY_MS = 15;

/** The hooks that one MCP connection answers. */
export class InProcessHooks {
  readonly #connection: Connection;
  readonly #codexWaker: CodexWaker | undefined;
  readonly #closed: AbortSignal;
  readonly #openShells = new OpenShells();
  readonly #startFolders = new Map<string, string>();

  constructor(connection: Connection, closed: AbortSignal) {
    this.#connection = connection;
    this.#closed = closed;
    startWatching((repo) => new WatchedStatus(repo));
    keepReadersOpen();
    this.#codexWaker = CodexWaker.of(connection.hostCommandLine, closed);
  }

  /** The tool's arguments are the hook's payload, and `host`. */
  async answer(args: JsonObject, meta: JsonObject | undefined): Promise<HookAnswer> {
    if (!isHostName(args.host)) return {};
    if (args.host === 'opencode' && args.hook_event_name === 'wait') return this.#waitToWake(args);
    const isSubagent = isSubagentCall(meta, args.session_id);
    const isCodexThread = args.host === 'codex' && !isSubagent;
    const waking = isCodexThread ? { canBeWoken: this.#codexWaker !== undefined } : {};
    const answer = await answerHook({
      host: args.host,
      ifListed: args.if_listed === true,
      // Codex fails a hook that asks for a field which the event lacks, but names the thread itself.
      readPayload: () => (isSubagent ? { ...args, agent_id: meta?.threadId } : args),
      identify: async (host, sessionId) => this.#connection.hookCaller(host, sessionId, meta),
      openShells: args.host === 'codex' ? this.#openShells : undefined,
      amend: (event) => ({ ...event, ...waking, cwd: this.#startFolderOf(event) }),
    });
    if (isCodexThread && answer.event) this.#codexWaker?.follow(answer.event);
    if (answer.event?.type === 'after-tool') setTimeout(prepareWatched, AFTER_REPLY_MS).unref();
    return answer;
  }

  async #waitToWake(args: JsonObject): Promise<HookAnswer> {
    const caller = this.#connection.hookCaller(
      signsOf('opencode'),
      textIn(args, 'session_id'),
      undefined,
    );
    return { reply: await waitToWakeOpenCode(textIn(args, 'cwd'), caller, this.#closed) };
  }

  /** After a command, Claude Code reports the folder that a `cd` in it led to. */
  #startFolderOf(event: HostEvent): string {
    const folders = this.#startFolders;
    if (event.type === 'before-tool') {
      // A call that was refused or interrupted has no second event.
      const [oldest = ''] = folders.keys();
      if (folders.size >= MOST_CALLS_IN_FLIGHT) folders.delete(oldest);
      folders.set(event.callId, event.cwd);
    }
    if (event.type !== 'after-tool') return event.cwd;
    const folder = folders.get(event.callId) ?? event.cwd;
    folders.delete(event.callId);
    return folder;
  }
}
