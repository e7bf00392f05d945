import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { PAIR_BIN } from './scratch.mjs';

/** Starts an MCP server, by default the built one, and connects the SDK's client to it. */
export async function connectMcp(scratch, options = {}) {
  const { agent, clientName = 'tester', cwd = scratch.root, env } = options;
  const [command, ...args] = options.command ?? [process.execPath, PAIR_BIN, 'mcp'];
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...scratch.env, ...(agent && { PAIR_AGENT: agent }), ...env },
  });
  const client = new Client({ name: clientName, version: '1.0.0' });
  await client.connect(transport);

  return {
    client,
    pid: transport.pid,
    close: () => client.close(),
    /** Calls `pair_<tool>`, and gives the reply's text. */
    async call(tool, input = {}, { meta, ...requestOptions } = {}) {
      const request = { name: `pair_${tool}`, arguments: input, _meta: meta };
      const { content, isError = false } = await client.callTool(
        request,
        undefined,
        requestOptions,
      );
      return { text: content.map(({ text }) => text).join('\n'), isError };
    },
  };
}
