import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { mention } from '../core/base/format';
import { REVIEW_KINDS } from '../core/state/folds/step';
import { pairPrompt } from '../core/team/protocol';

const PROMPT = {
  name: 'pair',
  description: 'Pair with another agent on the current work, or ask it for one review.',
  arguments: [
    { name: 'peer', description: "The other agent's name" },
    { name: 'kind', description: `For one review only: ${REVIEW_KINDS.join(', ')}` },
  ],
};

export function servePrompts(server: Server): void {
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [PROMPT] }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const { peer, kind } = params.arguments ?? {};
    if (params.name !== PROMPT.name) {
      throw new McpError(ErrorCode.InvalidParams, `No prompt ${mention(params.name)}.`);
    }
    if (kind && !REVIEW_KINDS.some((each) => each === kind)) {
      throw new McpError(
        ErrorCode.InvalidParams,
        `kind must be one of ${REVIEW_KINDS.join(', ')}.`,
      );
    }
    const text = pairPrompt({ peer: peer ? mention(peer) : undefined, kind });
    return { messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
