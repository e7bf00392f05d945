import * as z from 'zod/mini';
import { defineService } from './service';

export const mcpCommand = defineService({
  summary: 'Serve the MCP tools on standard input and output.',
  input: z.strictObject({}),
  help: {},

  async start(_input, { repo, agent }) {
    const { serve } = await import('../mcp/server');
    await serve({ repo, agent });
  },
});
