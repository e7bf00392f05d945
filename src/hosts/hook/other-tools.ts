import { resolve } from 'node:path';
import { isString, type JsonObject } from '../../core/base/json';
import type { FileEdit, ToolCall } from '../../core/guard/events';

// Hooks are not told whether a tool writes. Recording the tree around a call costs two runs of git,
// which a tool is spared only if its name says that it reads.

const READS =
  /\b(get|list|read|search|find|query|fetch|view|show|describe|lookup|resolve|status)\b/;
const WRITES =
  /\b(write|edit|replace|create|update|delete|remove|move|rename|apply|insert|save|fix|format|run|exec|execute|download|conflicts?)\b/;
const MOST_TARGETS = 50;
const LONGEST_PATH = 300;

export function mayWrite(tool: string): boolean {
  const words = tool
    .replace(/^mcp__.*?__/, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return !READS.test(words) || WRITES.test(words);
}

/** Any short text in the input may be a path. A file that is named so and changes is the call's. */
export function otherCall(
  tool: string,
  input: JsonObject,
  cwd: string,
  edits: FileEdit[] = [],
): ToolCall {
  const likelyTargets = textsIn(input, 4)
    .filter((text) => text.length <= LONGEST_PATH && /^[^\n\0]+$/.test(text))
    .slice(0, MOST_TARGETS)
    .map((text) => resolve(cwd, text));
  return { type: 'other', tool, edits, likelyTargets };
}

function textsIn(value: unknown, depth: number): string[] {
  if (isString(value)) return [value];
  const isNested = depth > 0 && typeof value === 'object' && value !== null;
  return isNested ? Object.values(value).flatMap((each) => textsIn(each, depth - 1)) : [];
}
