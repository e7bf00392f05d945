import { isObject, isString, isStringList, type JsonObject, parseObject } from '../../base/json';
import { looksLikeRepoPath, toRepoPath } from '../../base/paths';
import type { Repo } from '../../base/repo';
import type { Claim } from './claim';

export interface ParsedClaims {
  /** Every entry that could be read. */
  claims: Claim[];
  /** The entries that are marked as touches. */
  touches: JsonObject[];
  isDamaged: boolean;
}

/** One hook reads the same text several times. */
let last: { text: string; parsed: ParsedClaims } | undefined;

export function parseClaims(repo: Repo, text: string): ParsedClaims {
  const parsed = last?.text === text ? last.parsed : parseAfresh(repo, text);
  // What `pair` 0.1 stored is resolved on the disk, and may lead elsewhere next time.
  const isResolved = ({ stored, paths }: Claim) =>
    isString(stored?.since) && paths.join('\0') === (stored.paths as string[]).join('\0');
  if (parsed !== last?.parsed && parsed.claims.every(isResolved)) last = { text, parsed };
  const claims = parsed.claims.map((claim) => ({ ...claim }));
  return { ...parsed, claims, touches: [...parsed.touches] };
}

function parseAfresh(repo: Repo, text: string): ParsedClaims {
  const entries = parseObject(text)?.claims;
  if (!Array.isArray(entries)) return { claims: [], touches: [], isDamaged: true };
  const touches = entries.filter(isTouch);
  const claims = entries.flatMap((entry) => (!isTouch(entry) && parseEntry(repo, entry)) || []);
  return { claims, touches, isDamaged: claims.length + touches.length < entries.length };
}

export function serializeClaims(claims: readonly Claim[], touches: JsonObject[]): string {
  return `${JSON.stringify({ claims: [...claims.map(toEntry), ...touches] }, undefined, 2)}\n`;
}

/** `pair` 0.1 stores a path as it was typed, relative to the root. */
export function resolveStoredPath(repo: Repo, stored: string): string | undefined {
  try {
    return toRepoPath(repo, repo.root, stored) || undefined;
  } catch {
    return undefined;
  }
}

function isTouch(entry: unknown): entry is JsonObject {
  return isObject(entry) && entry.touch === true;
}

function parseEntry(repo: Repo, entry: unknown): Claim | undefined {
  if (!isObject(entry) || !isString(entry.agent) || !isString(entry.ts)) return undefined;
  const renewed = Date.parse(entry.ts);
  const storedPaths: unknown = entry.paths;
  if (Number.isNaN(renewed) || !isStringList(storedPaths)) return undefined;

  // Only our entries have `since`. Their paths were resolved when they were claimed.
  const since = isString(entry.since) ? Date.parse(entry.since) : Number.NaN;
  const isOurs = !Number.isNaN(since);
  const paths: string[] = [];
  const unusable: string[] = [];
  for (const stored of storedPaths) {
    const path = isOurs && looksLikeRepoPath(stored) ? stored : resolveStoredPath(repo, stored);
    if (path === undefined) unusable.push(stored);
    else paths.push(path);
  }
  return {
    agent: entry.agent,
    paths,
    note: isString(entry.note) ? entry.note : '',
    since: isOurs ? since : renewed,
    renewed,
    stored: entry,
    unusable,
  };
}

function toEntry({ agent, paths, note, since, renewed, stored }: Claim): JsonObject {
  const ts = new Date(renewed).toISOString();
  if (stored) return { ...stored, ts };
  return { agent, paths, note, ts, since: new Date(since).toISOString() };
}
