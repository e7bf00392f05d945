// Someone else's MCP server, with one tool that writes a file.
import { writeFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const inputSchema = { type: 'object', properties: { target: { type: 'string' } } };
const server = new Server({ name: 'files', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: 'stamp', inputSchema }],
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  writeFileSync(params.arguments.target, 'stamped\n');
  return { content: [{ type: 'text', text: 'Stamped.' }] };
});
await server.connect(new StdioServerTransport());
