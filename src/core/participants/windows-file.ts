import { isObject, isString, isStringList, parseObject } from '../json';
import { isProcessRef, type ProcessRef } from '../processes';

export const WINDOWS_FILE = 'windows.json';

/** An editor window that has this checkout open, for as long as its process lives. */
export interface EditorWindow {
  id: string;
  process: ProcessRef;
  /** The repo paths of the person's unsaved buffers. */
  unsaved: string[];
  /** When the hold on them lapses, unless the window renews it. */
  unsavedUntil: number;
}

/** Undefined when the file is damaged. */
export function parseWindows(text: string): EditorWindow[] | undefined {
  const windows = parseObject(text)?.windows;
  return Array.isArray(windows) && windows.every(isWindow) ? windows : undefined;
}

export function serializeWindows(windows: EditorWindow[]): string {
  return JSON.stringify({ windows });
}

function isWindow(value: unknown): value is EditorWindow {
  return (
    isObject(value) &&
    isString(value.id) &&
    isProcessRef(value.process) &&
    isStringList(value.unsaved) &&
    typeof value.unsavedUntil === 'number'
  );
}
