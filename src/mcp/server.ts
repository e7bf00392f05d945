import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { toPairError } from '../core/errors';
import { isString } from '../core/json';
import { protocolText } from '../core/rules/protocol';
import { someOf } from '../core/text/format';
import { chosenName, connectionCaller } from '../hosts/caller';
import { createContext, locate } from '../operations/context';
import { parseInput } from '../operations/input';
import { loadTools, type PairTool } from './tools';

interface ServeOptions {
  repo?: string;
  agent?: string;
}

/** Serves the tools until the client closes the connection. */
export async function serve(options: ServeOptions): Promise<void> {
  const { env } = process;
  const tools = await loadTools();
  // The low-level server, since the schemas and their error messages are the operation table's.
  const server = new Server(
    { name: 'pair', version },
    { capabilities: { tools: {} }, instructions: protocolText('tools') },
  );
  let identify: ReturnType<typeof connectionCaller> | undefined;

  const call = async (tool: PairTool, params: CallToolRequest['params'], signal: AbortSignal) => {
    const warnings: string[] = [];
    const { repo, ...input } = parseInput(tool.input, withoutNulls(params.arguments));
    const client = server.getClientVersion()?.name ?? '';
    identify ??= connectionCaller(client, chosenName(options.agent, env), env);
    const context = createContext(
      locate(process.cwd(), (isString(repo) && repo) || options.repo, env),
      (await identify)(params._meta),
      { surface: 'tool', warn: (message) => warnings.push(message), signal },
    );
    const result = await tool.operation.run(input, context);
    return [tool.operation.render(result, context), ...warnings].join('\n');
  };

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...tools.values()].map(({ listing }) => listing),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const tool = tools.get(params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `No tool ${someOf([params.name])}.`);
    try {
      return reply(await call(tool, params, signal));
    } catch (error) {
      return { ...reply(toPairError(error).message), isError: true };
    }
  });

  // Closing cancels the calls that still wait, and the process then ends by itself.
  process.stdin.on('end', () => void server.close());
  process.stdout.on('error', () => void server.close());
  await server.connect(new StdioServerTransport());
}

function reply(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

/** Models often send null for a field that they mean to leave out. */
function withoutNulls(input: Record<string, unknown> = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}
