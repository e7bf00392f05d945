import { isDeepStrictEqual } from 'node:util';
import { PairError } from '../../core/base/errors';
import { isObject, type JsonObject } from '../../core/base/json';
import { word } from '../../core/base/safe-text';
import type { SettingsEntry } from './wiring';

// Pair's entries in and out of parsed settings. Nothing here changes its arguments.

export function valueAt(settings: unknown, at: string[]): unknown {
  return at.reduce((value, key) => (isObject(value) ? value[key] : undefined), settings);
}

export function withEntries(settings: JsonObject, entries: SettingsEntry[]): JsonObject {
  return entries.reduce(
    (result, entry) => replaceAt(result, entry.at, added(valueAt(result, entry.at), entry)),
    settings,
  );
}

export function withoutEntries(settings: JsonObject, entries: SettingsEntry[]): JsonObject {
  const rest = entries.reduce((result, entry) => {
    const current = valueAt(result, entry.at);
    const left = removed(current, entry);
    return left === current ? result : replaceAt(result, entry.at, left);
  }, settings);
  const required = entries.filter((entry) => 'required' in entry).map(({ at }) => at[0]);
  const isSpent = rest !== settings && Object.keys(rest).every((key) => required.includes(key));
  return isSpent ? {} : rest;
}

export function hasAnyEntry(settings: JsonObject, entries: SettingsEntry[]): boolean {
  return withoutEntries(settings, entries) !== settings;
}

/** The keys that Pair would use, but that hold something of the user's. */
export function takenKeys(settings: JsonObject, entries: SettingsEntry[]): string[] {
  return entries
    .filter((entry) => 'value' in entry && isUsers(valueAt(settings, entry.at), entry))
    .map(({ at }) => at.join('.'));
}

function isUsers(value: unknown, { isOurs }: { isOurs?(value: unknown): boolean }): boolean {
  return value !== undefined && isOurs !== undefined && !isOurs(value);
}

function added(current: unknown, entry: SettingsEntry): unknown {
  if ('required' in entry) return current ?? entry.required;
  // Through JSON, so that an entry compares equal to what is read back.
  const ours: unknown = JSON.parse(JSON.stringify('items' in entry ? entry.items : entry.value));
  if ('value' in entry) {
    if (isUsers(current, entry)) return current;
    return isObject(current) && isObject(ours) ? { ...current, ...ours } : ours;
  }
  const list = current ?? [];
  if (!Array.isArray(list)) throw wrongKind(entry.at.join('.'), 'a list');
  const wanted = ours as unknown[];
  const isIn = (items: unknown[], item: unknown) =>
    items.some((each) => isDeepStrictEqual(each, item));
  const kept = list.flatMap((item) => (isIn(wanted, item) ? [item] : othersIn(item, entry)));
  return [...kept, ...wanted.filter((item) => !isIn(kept, item))];
}

function removed(current: unknown, entry: SettingsEntry): unknown {
  if ('required' in entry || current === undefined) return current;
  if ('value' in entry) return isUsers(current, entry) ? current : undefined;
  if (!Array.isArray(current) || !current.some(entry.isOurs)) return current;
  const left = current.flatMap((item) => othersIn(item, entry));
  return left.length > 0 ? left : undefined;
}

/** What remains of a list item. The user may have put hooks of their own into one of our groups. */
function othersIn(item: unknown, { isOurs }: { isOurs(item: unknown): boolean }): unknown[] {
  if (!isOurs(item)) return [item];
  if (!isObject(item) || !Array.isArray(item.hooks)) return [];
  const hooks = item.hooks.filter((hook) => !isOurs(hook));
  return hooks.length > 0 ? [{ ...item, hooks }] : [];
}

/** Undefined deletes the key, and with it each object that it leaves empty. */
function replaceAt(object: JsonObject, [key = '', ...rest]: string[], value: unknown): JsonObject {
  let child = value;
  if (rest.length > 0) {
    const inner = object[key] ?? {};
    if (!isObject(inner)) throw wrongKind(key, 'an object');
    const changed = replaceAt(inner, rest, value);
    child = Object.keys(changed).length > 0 ? changed : undefined;
  }
  if (child !== undefined) return { ...object, [key]: child };
  return Object.fromEntries(Object.entries(object).filter(([each]) => each !== key));
}

function wrongKind(key: string, kind: string): PairError {
  return new PairError('refused', `${word(key)} is not ${kind}`);
}
