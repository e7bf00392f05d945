import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toPairError } from '../core/base/errors';
import type { JsonObject } from '../core/base/json';
import type { Caller } from '../core/state/model/participant';
import { catchUp } from '../core/state/update';
import { patienceMs } from '../hosts/limits';
import { createContext, locate } from '../operations/context';
import { afterReplyQueue, messagesForReply } from '../operations/reply';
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
  const { signal } = request;
  const warnings: string[] = [];
  const afterReply = afterReplyQueue();
  try {
    const { operation, input, repo } = tool.resolve(withoutNulls(request.args));
    const caller = await request.identify();
    const location = locate(process.cwd(), repo || request.defaultRepo, process.env);
    const context = createContext(location, caller, {
      surface: 'tool',
      warn: (message) => warnings.push(message),
      signal,
      patienceMs: patienceMs(caller, 'tool'),
      afterReply: afterReply.add,
    });
    await catchUp(context);
    const result = await operation.run(input, context);
    const messages = await messagesForReply(context, operation.shows?.(result));
    afterSending(signal, afterReply.run);
    const parts = [operation.render(result, context), ...warnings, messages];
    return textReply(parts.filter(Boolean).join('\n'));
  } catch (error) {
    return { ...textReply([toPairError(error).message, ...warnings].join('\n')), isError: true };
  }
}

/** The SDK writes a reply as soon as its handler returns, and drops that of a cancelled call. */
export function afterSending(signal: AbortSignal, task: () => Promise<void>): void {
  setImmediate(() => signal.aborted || task().catch(() => {}));
}

export function textReply(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

/** Models often send null for a field that they mean to leave out. */
function withoutNulls(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}
