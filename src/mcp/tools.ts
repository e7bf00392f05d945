import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import type { Operation } from '../operations/operation';
import { loadAllOperations } from '../operations/table';

export interface PairTool {
  operation: Operation;
  /** The operation's input as the tool takes it, with `repo`. */
  input: z.ZodMiniObject;
  listing: Tool;
}

/** Bounds are enforced and named on a breach. Listed, they would cost every agent context. */
const UNLISTED_KEYWORDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

export async function loadTools(): Promise<Map<string, PairTool>> {
  const tools = new Map<string, PairTool>();
  for (const [operationName, operation] of await loadAllOperations()) {
    if (!operation.tool) continue;
    const name = `pair_${operationName}`;
    const omitted = operation.tool.omit ?? [];
    const fields = Object.entries(operation.input.shape).filter(([key]) => !omitted.includes(key));
    const input = z.strictObject({ ...Object.fromEntries(fields), repo: z.optional(z.string()) });
    tools.set(name, { operation, input, listing: listingOf(name, operation, input) });
  }
  return tools;
}

function listingOf(name: string, operation: Operation, input: z.ZodMiniObject): Tool {
  const { properties = {}, required } = z.toJSONSchema(input, { io: 'input' });
  const help: Record<string, string> = { ...operation.help, repo: 'Another checkout' };
  const listed = Object.entries(properties).map(([field, schema]) => {
    const keywords = Object.entries(schema).filter(([key]) => !UNLISTED_KEYWORDS.includes(key));
    return [field, { ...Object.fromEntries(keywords), description: help[field] }];
  });
  return {
    name,
    description: operation.summary,
    inputSchema: { type: 'object', properties: Object.fromEntries(listed), required },
    // Codex skips its approval prompt only for tools that say they are harmless and local.
    annotations:
      operation.effect === 'read'
        ? { readOnlyHint: true, openWorldHint: false }
        : { destructiveHint: operation.effect === 'destructive', openWorldHint: false },
  };
}
