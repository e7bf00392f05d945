import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { mention } from '../core/base/format';
import { resolveFolder } from '../core/base/repo';
import { trustOnly } from '../core/git/trust';
import type { Watcher } from '../core/store/watch';
import { syncInBackground } from '../core/sync/background';
import { protocolText } from '../core/team/protocol';
import { type Connection, chosenName, openConnection } from '../hosts/caller';
import { toolCallText, withMaker } from '../hosts/expected-calls';
import { noteFault } from '../hosts/hook/answer';
import { InProcessHooks } from '../hosts/hook/in-process';
import { wireWorktreesAsTheyCome } from '../hosts/new-worktrees';
import { HOOK_TOOL } from '../hosts/signs';
import { locate } from '../operations/context';
import { afterSending, callTool, textReply } from './call';
import { servePrompts } from './prompts';
import { loadTools } from './tools';

interface ServeOptions {
  repo?: string;
  agent?: string;
}

/** Serves the tools until the client closes the connection. */
export async function serve(options: ServeOptions): Promise<void> {
  const { env } = process;
  trustOnly(resolveFolder(options.repo || env.PAIR_REPO || '.', process.cwd()));
  const tools = await loadTools();
  // The low-level server, since the schemas and their error messages are the operation table's.
  const server = new Server(
    { name: 'pair', version },
    { capabilities: { tools: {} }, instructions: protocolText('tools') },
  );
  let connection: Promise<Connection> | undefined;
  const connect = () => {
    const client = server.getClientVersion()?.name ?? '';
    connection ??= openConnection(client, chosenName(options.agent, env), env);
    return connection;
  };
  const closing = new AbortController();
  const background = startBackgroundWork(options.repo);
  server.onclose = () => {
    closing.abort();
    for (const each of background) each.close();
  };
  let hooks: Promise<InProcessHooks> | undefined;

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...tools.values()].map(({ listing }) => listing),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const args = params.arguments ?? {};
    if (params.name === HOOK_TOOL) {
      hooks ??= connect().then((opened) => new InProcessHooks(opened, closing.signal));
      const { reply = {}, confirm } = await (await hooks).answer(args, params._meta);
      if (confirm) afterSending(signal, confirm);
      return textReply(JSON.stringify(reply));
    }
    const tool = tools.get(params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `No tool ${mention(params.name)}.`);
    const identify = async () => {
      const opened = await connect();
      const text = toolCallText(
        params.name,
        JSON.stringify(args),
        params._meta?.['claudecode/toolUseId'],
      );
      return withMaker(await opened.toolCaller(params._meta), process.cwd(), 'tool', text);
    };
    return callTool(tool, { args, identify, defaultRepo: options.repo, signal });
  });

  servePrompts(server);

  // A host guards nothing more once its server has died.
  process.on('unhandledRejection', (error) => void noteFault(options.repo, 'mcp', error));

  // Closing cancels the calls that still wait, and the process then ends by itself.
  process.stdin.on('end', () => void server.close());
  process.stdout.on('error', () => void server.close());
  await server.connect(new StdioServerTransport());
}

/** A server outside any repository still serves the calls that name one. */
function startBackgroundWork(named: string | undefined): Watcher[] {
  try {
    const { repo } = locate(process.cwd(), named, process.env);
    return [syncInBackground(repo), wireWorktreesAsTheyCome(repo)];
  } catch {
    return [];
  }
}
