import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toPairError } from '../core/errors';
import type { JsonObject } from '../core/json';
import type { Caller } from '../core/participants/participant';
import { createContext, locate } from '../operations/context';
import type { PairTool } from './tools';

export interface ToolRequest {
  args: JsonObject;
  identify(): Promise<Caller>;
  /** The server's own `--repo`. */
  defaultRepo?: string;
  signal: AbortSignal;
}

/** A failure is a result too, so that the model can read its cause. */
export async function callTool(tool: PairTool, request: ToolRequest): Promise<CallToolResult> {
  const warnings: string[] = [];
  try {
    const { operation, input, repo } = tool.resolve(withoutNulls(request.args));
    const context = createContext(
      locate(process.cwd(), repo || request.defaultRepo, process.env),
      await request.identify(),
      { surface: 'tool', warn: (message) => warnings.push(message), signal: request.signal },
    );
    const result = await operation.run(input, context);
    return textReply([operation.render(result, context), ...warnings].join('\n'));
  } catch (error) {
    return { ...textReply([toPairError(error).message, ...warnings].join('\n')), isError: true };
  }
}

export function textReply(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

/** Models often send null for a field that they mean to leave out. */
function withoutNulls(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}
