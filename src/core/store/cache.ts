import { type JsonObject, parseObject } from '../json';
import { readText, writeWhole } from './files';

// A cache can be rebuilt at any time, so a failure to read or write one is no error.

export function readJsonCache(path: string): JsonObject | undefined {
  try {
    return parseObject(readText(path) ?? '');
  } catch {
    return undefined;
  }
}

export function writeJsonCache(path: string, value: unknown): void {
  try {
    writeWhole(path, JSON.stringify(value));
  } catch {
    return;
  }
}
