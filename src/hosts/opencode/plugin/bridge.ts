import { CAN_BE_WOKEN, HookServer, type Reply } from './server';

const HOOK_TIMEOUT_MS = 30_000;
const READERS = ['read', 'glob', 'grep', 'list', 'webfetch', 'websearch', 'todowrite', 'skill'];

export interface SessionInfo {
  parentID?: string;
  title?: string;
}

/** What each generation of the plugin interface does in its own way. */
export interface Sessions {
  get(id: string): Promise<SessionInfo | undefined>;
  /** Starts a turn with words that are not the person's. */
  tell(id: string, text: string): Promise<unknown>;
}

export interface Call {
  sessionID: string;
  id: string;
  tool: string;
  input: unknown;
}

/** OpenCode's events as Pair's hooks. */
export class Bridge {
  readonly #folder: string;
  readonly #sessions: Sessions;
  readonly #server: HookServer;
  readonly #known = new Map<string, SessionInfo>();
  readonly #inTurn = new Set<string>();
  /** A turn is prolonged once, so that two agents cannot keep each other going for ever. */
  readonly #prolonged = new Set<string>();
  readonly #unfinished = new Set<Promise<unknown>>();

  constructor(folder: string, sessions: Sessions) {
    this.#folder = folder;
    this.#sessions = sessions;
    this.#server = new HookServer(folder);
  }

  /** Gives the messages that the agent should see with the prompt. */
  async prompt(session: string, prompt: string): Promise<string | undefined> {
    this.#inTurn.add(session);
    return (await this.#hook('prompt', session, { prompt })).text;
  }

  /** Throws the refusal, which is how a plugin stops a call. */
  async before(call: Call): Promise<void> {
    const { refusal } = await this.#toolHook('beforeTool', call);
    if (refusal !== undefined) throw new Error(refusal);
  }

  /** Gives what to add to the tool's result. */
  async after(call: Call, hasFailed = false): Promise<string | undefined> {
    return (await this.#toolHook(hasFailed ? 'toolFailed' : 'afterTool', call)).text;
  }

  /** With `canGoOn`, a message that is due keeps the turn going. Later ones start a new turn. */
  async endTurn(session: string, canGoOn: boolean): Promise<void> {
    if (!this.#inTurn.delete(session)) return;
    const stop_hook_active = this.#prolonged.delete(session);
    const { text } = await this.#hook(canGoOn ? 'stop' : 'interrupted', session, {
      stop_hook_active,
    });
    if (text !== undefined) {
      this.#prolonged.add(session);
      return this.#tell(session, text);
    }
    if (CAN_BE_WOKEN && this.#known.get(session)?.parentID === undefined)
      void this.#wakeWhenDue(session);
  }

  async forget(session: string): Promise<void> {
    if (this.#known.has(session)) await this.#hook('deleted', session, {});
    this.#known.delete(session);
  }

  async close(): Promise<void> {
    await Promise.all(this.#unfinished);
    this.#server.close();
  }

  async #wakeWhenDue(session: string): Promise<void> {
    const { text } = await this.#server.ask({
      hook_event_name: 'wait',
      session_id: session,
      cwd: this.#folder,
    });
    if (text !== undefined && !this.#inTurn.has(session)) await this.#tell(session, text);
  }

  async #tell(session: string, text: string): Promise<void> {
    this.#inTurn.add(session);
    await this.#sessions.tell(session, text).catch(() => this.#inTurn.delete(session));
  }

  async #toolHook(event: string, { sessionID, id, tool, input }: Call): Promise<Reply> {
    if (READERS.includes(tool)) return {};
    if (event === 'beforeTool') this.#inTurn.add(sessionID);
    return this.#hook(event, sessionID, { tool_use_id: id, tool_name: tool, tool_input: input });
  }

  #hook(hook_event_name: string, session: string, fields: object): Promise<Reply> {
    const answered = this.#identify(session)
      .then((who) =>
        this.#server.ask(
          { hook_event_name, cwd: this.#folder, ...who, ...fields },
          HOOK_TIMEOUT_MS,
        ),
      )
      .catch((): Reply => ({}))
      .finally(() => this.#unfinished.delete(answered));
    this.#unfinished.add(answered);
    return answered;
  }

  /** A subagent is a session with a parent. */
  async #identify(session: string): Promise<object> {
    const { parentID: parent_id, title } = await this.#infoOf(session);
    let root = session;
    for (let above = parent_id; above !== undefined; above = (await this.#infoOf(above)).parentID)
      root = above;
    return parent_id === undefined
      ? { session_id: session }
      : { session_id: root, agent_id: session, parent_id, title };
  }

  async #infoOf(session: string): Promise<SessionInfo> {
    const info =
      this.#known.get(session) ?? (await this.#sessions.get(session).catch(() => undefined));
    if (info) this.#known.set(session, info);
    return info ?? {};
  }
}
