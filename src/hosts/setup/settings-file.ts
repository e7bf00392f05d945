import { readFileSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, parseObject } from '../../core/base/json';
import { HOST_LIMITS } from '../limits';
import { parseJson, patchJson } from './json-text';
import { parseToml, patchToml } from './toml-text';
import type { Quirk } from './wiring';

const BOM = '\ufeff';

export interface SettingsFile {
  path: string;
  /** Undefined when the file does not exist. */
  text?: string;
  settings: JsonObject;
}

/** A plugin's whole text is one setting. */
const SCRIPT = {
  parse: (script: string): JsonObject => (script === '' ? {} : { script }),
  patch: (_text: string, { script = '' }: JsonObject) => String(script),
};

function formatOf(path: string) {
  if (path.endsWith('.js')) return SCRIPT;
  return path.endsWith('.toml')
    ? { parse: parseToml, patch: patchToml }
    : { parse: parseJson, patch: patchJson };
}

/** Throws an error whose message goes on after the file's name. */
export function readSettings(path: string): SettingsFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { path, settings: {} };
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > HOST_LIMITS.settingsFileBytes) {
    throw new Error(`it is larger than ${HOST_LIMITS.settingsFileBytes} bytes`);
  }
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (text.includes('\0') || !bytes.equals(Buffer.from(text))) {
    throw new Error('it is not saved as UTF-8');
  }
  return { path, text, settings: parseSettings(path, text) };
}

/** The file's text with these settings. Undefined when nothing is left of it. */
export function textWith(file: SettingsFile, wanted: JsonObject): string | undefined {
  const { path, text = '', settings } = file;
  if (isDeepStrictEqual(settings, wanted)) return file.text;
  const bom = text.startsWith(BOM) ? BOM : '';
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const patched = formatOf(path).patch(text.slice(bom.length), wanted, newline);
  if (!isDeepStrictEqual(parseSettings(path, patched), structuredClone(wanted))) {
    throw new Error('it cannot be edited safely, perhaps because a key is given twice');
  }
  return /^[\s{}]*$/.test(patched) ? undefined : bom + patched;
}

export function hasQuirk({ text = '' }: SettingsFile, quirk: Quirk): boolean {
  if (quirk === 'a byte order mark') return text.startsWith(BOM);
  return text.trim() !== '' && parseObject(text.trim()) === undefined;
}

/** Cloned, so that objects of either parser compare equal to plain ones. */
function parseSettings(path: string, text: string): JsonObject {
  return structuredClone(formatOf(path).parse(text.startsWith(BOM) ? text.slice(1) : text));
}
