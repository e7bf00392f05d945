import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { PairError } from '../../core/errors';
import type { FileEdit, Replacement, ToolCall } from '../../core/guard/events';
import { isObject, isString, type JsonObject } from '../../core/json';

export function unreadable(cause: string): PairError {
  return new PairError('usage', `Cannot read the host's hook input: ${cause}.`);
}

export function textIn(object: JsonObject, field: string): string {
  const value = object[field];
  if (isString(value)) return value;
  throw unreadable(`${field} is not text`);
}

/** An in-process hook sends empty text for a field that the event lacks. */
export function optionalTextIn(object: JsonObject, field: string): string | undefined {
  const value = object[field];
  return isString(value) && value !== '' ? value : undefined;
}

export function pathIn(object: JsonObject, field: string, cwd: string): string {
  const typed = textIn(object, field).replace(/^~(?=[\\/])/, () => homedir());
  return resolve(cwd, typed);
}

export function objectsIn(object: JsonObject, field: string): JsonObject[] {
  const value = object[field];
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw unreadable(`${field} is not a list of objects`);
}

export function replacement(
  input: JsonObject,
  oldField: string,
  newField: string,
  everywhere?: unknown,
): Replacement {
  return {
    oldText: textIn(input, oldField),
    newText: optionalTextIn(input, newField) ?? '',
    everywhere: everywhere === true,
  };
}

export function editCall(...edits: FileEdit[]): ToolCall {
  return { type: 'edit', edits };
}

export function writeCall(path: string, content: string): ToolCall {
  return editCall({ kind: 'write', path, content });
}

export function replaceCall(path: string, ...replacements: Replacement[]): ToolCall {
  return editCall({ kind: 'replace', path, replacements });
}

/** Unless told otherwise, a host's shell on Windows is PowerShell. */
export function shellCall(
  input: JsonObject,
  isBackground?: unknown,
  isPowerShell = process.platform === 'win32',
): ToolCall {
  const command = textIn(input, 'command');
  return { type: 'shell', command, isBackground: isBackground === true, isPowerShell };
}
