import { Bridge, type Call, type SessionInfo } from './bridge';
import { serverCommand } from './server';

// The plugin interface of OpenCode 2, as far as it is used.

interface Finished extends Call {
  status: 'completed' | 'error';
  result?: { content?: string | object[] };
}

interface Servers {
  get(name: string): object | undefined;
  set(name: string, config: object): void;
}

type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  callback: (event: Events[Name]) => Promise<void>,
) => Promise<unknown>;

export interface SecondContext {
  location: { directory: string };
  mcp: { transform(change: (servers: Servers) => void): Promise<unknown> };
  tool: { hook: Hook<{ 'execute.before': Call; 'execute.after': Finished }> };
  session: {
    hook: Hook<{
      prompt: { sessionID: string; prompt: { text: string } };
      'experimental.idle': { sessionID: string };
    }>;
    get(request: object): Promise<SessionInfo>;
    synthetic(request: object): Promise<unknown>;
  };
  event: {
    subscribe(options: object): AsyncIterable<{ type: string; data: { sessionID: string } }>;
  };
}

export async function setUpSecond({ location, mcp, tool, session, event }: SecondContext) {
  const bridge: Bridge = new Bridge(location.directory, {
    get: (sessionID) => session.get({ sessionID }),
    // A synthetic message passes no prompt hook.
    async tell(sessionID, text) {
      const messages = await bridge.prompt(sessionID, '');
      return session.synthetic({ sessionID, text: [text, messages].filter(Boolean).join('\n') });
    },
  });

  await mcp.transform((servers) => {
    const server = { type: 'local', command: serverCommand(), codemode: false };
    if (!servers.get('pair')) servers.set('pair', server);
  });
  await session.hook('prompt', async ({ sessionID, prompt }) => {
    const text = await bridge.prompt(sessionID, prompt.text);
    if (text !== undefined) await session.synthetic({ sessionID, text, resume: false });
  });
  await session.hook('experimental.idle', ({ sessionID }) => bridge.endTurn(sessionID, true));
  await tool.hook('execute.before', (call) => bridge.before(call));
  await tool.hook('execute.after', async (call) => {
    const text = await bridge.after(call, call.status === 'error');
    if (text === undefined || !call.result) return;
    const { content = [] } = call.result;
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    call.result = { ...call.result, content: [...parts, { type: 'text', text }] };
  });

  const closing = new AbortController();
  const follow = async () => {
    for await (const { type, data } of event.subscribe({ signal: closing.signal })) {
      if (type === 'session.deleted') await bridge.forget(data.sessionID);
      if (/^session\.execution\.(failed|interrupted)$/.test(type))
        await bridge.endTurn(data.sessionID, false);
    }
  };
  follow().catch(() => {});
  return () => {
    closing.abort();
    return bridge.close();
  };
}
