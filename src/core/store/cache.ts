import { renameSync } from 'node:fs';
import { type JsonObject, parseObject } from '../json';
import { randomId } from '../random';
import { createFile, readText, removeFile } from './files';

// A cache can be rebuilt at any time, so a failure to read or write one is no error.

export function readJsonCache(path: string): JsonObject | undefined {
  try {
    return parseObject(readText(path) ?? '');
  } catch {
    return undefined;
  }
}

export function writeJsonCache(path: string, value: unknown): void {
  const staged = `${path}.${randomId()}.staged`;
  try {
    createFile(staged, JSON.stringify(value));
    try {
      renameSync(staged, path);
    } finally {
      removeFile(staged);
    }
  } catch {
    return;
  }
}
