import { Bridge, type Call, type SessionInfo } from './bridge';
import { serverCommand } from './server';

// The plugin interface of OpenCode 1, as far as it is used.

export interface FirstContext {
  directory: string;
  client: {
    session: {
      get(request: object): Promise<{ data?: SessionInfo }>;
      promptAsync(request: object): Promise<unknown>;
    };
  };
}

interface ToolUse {
  sessionID: string;
  callID: string;
  tool: string;
}

interface Part {
  id: string;
  type: string;
  text?: string;
  synthetic?: boolean;
}

interface Message {
  message: { id: string; agent?: string; model?: object };
  parts: Part[];
}

interface Event {
  type: string;
  properties: {
    sessionID: string;
    info?: { id: string };
    part?: ToolUse & { state?: { status: string; input: unknown } };
  };
}

function callOf({ sessionID, callID, tool }: ToolUse, input: unknown): Call {
  return { sessionID, id: callID, tool, input };
}

export function hooksForFirst({ directory, client }: FirstContext) {
  // A prompt that names no agent would take a session out of plan mode.
  const lastUsed = new Map<string, Message['message']>();
  const bridge = new Bridge(directory, {
    get: async (id) => (await client.session.get({ path: { id } })).data,
    tell(id, text) {
      const { agent, model } = lastUsed.get(id) ?? {};
      const body = { agent, model, parts: [{ type: 'text', text }] };
      return client.session.promptAsync({ path: { id }, body });
    },
  });

  return {
    async config(config: { mcp?: object }) {
      config.mcp = { pair: { type: 'local', command: serverCommand() }, ...config.mcp };
    },
    async 'shell.env'({ sessionID }: { sessionID?: string }, { env }: { env: NodeJS.ProcessEnv }) {
      if (sessionID !== undefined) env.OPENCODE_SESSION_ID = sessionID;
    },
    async 'chat.message'({ sessionID }: { sessionID: string }, { message, parts }: Message) {
      lastUsed.set(sessionID, message);
      const typed = parts.find((part) => part.type === 'text' && !part.synthetic);
      const text = await bridge.prompt(sessionID, typed?.text ?? '');
      const last = parts.at(-1);
      if (text === undefined || !last) return;
      const ids = { id: `${last.id}0`, sessionID, messageID: message.id };
      const part = { ...ids, type: 'text', text, synthetic: true };
      parts.push(part);
    },
    'tool.execute.before': (use: ToolUse, { args }: { args: unknown }) =>
      bridge.before(callOf(use, args)),
    async 'tool.execute.after'(
      use: ToolUse & { args: unknown },
      result?: { output?: string; content?: object[] },
    ) {
      const text = await bridge.after(callOf(use, use.args));
      if (text === undefined || !result) return;
      if (result.content) result.content.push({ type: 'text', text });
      else result.output = `${result.output ?? ''}\n\n${text}`;
    },
    async event({ event: { type, properties } }: { event: Event }) {
      const { sessionID, info, part } = properties;
      // This comes once the turn is over, when a message can only start another.
      if (type === 'session.idle') await bridge.endTurn(sessionID, false);
      if (type === 'session.deleted' && info) await bridge.forget(info.id);
      // A call that fails has no hook after it.
      if (part?.state?.status === 'error') await bridge.after(callOf(part, part.state.input), true);
    },
    dispose: () => bridge.close(),
  };
}
