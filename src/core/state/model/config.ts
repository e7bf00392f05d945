import type * as jsonc from 'jsonc-parser';
import { HOUR, MINUTE, SECOND } from '../../base/format';
import { isObject, isString, isStringList, parseObject } from '../../base/json';
import type { Repo } from '../../base/repo';
import { CONFIG_FILE, PAIR_FOLDER, pairFileReader } from '../../store/folders';

export interface Config {
  claimTtlMs: number;
  /** How long an open task may go without a sign of life before it shows as quiet. */
  quietAfterMs: number;
  /** Patterns of files that have no line owners. */
  generated: string[];
  /** A folder of the repo for memory entries. Empty keeps them private, in the git folder. */
  memoryFolder: string;
}

interface Setting<Value> {
  fallback: Value;
  accepts(value: unknown): boolean;
  expected: string;
}

const milliseconds = (fallback: number): Setting<number> => ({
  fallback,
  accepts: (value) => typeof value === 'number' && value > 0,
  expected: 'a positive number of milliseconds',
});

const SETTINGS: { [Key in keyof Config]: Setting<Config[Key]> } = {
  claimTtlMs: milliseconds(2 * HOUR),
  quietAfterMs: milliseconds(30 * MINUTE),
  generated: {
    fallback: [],
    accepts: isStringList,
    expected: 'a list of patterns',
  },
  memoryFolder: { fallback: '', accepts: isString, expected: 'a folder name' },
};

export interface ParsedConfig {
  config: Config;
  /** People edit this file, so a faulty one stays in place and the defaults apply meanwhile. */
  problem?: string;
}

export function newConfigText(now: number): string {
  const createdAt = new Date(now).toISOString();
  const config = { version: 1, createdAt, claimTtlMs: SETTINGS.claimTtlMs.fallback };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}

export function readConfig(repo: Repo): ParsedConfig {
  return parseConfig(pairFileReader(repo)(CONFIG_FILE));
}

export function parseConfig(text = '{}'): ParsedConfig {
  const causes: string[] = [];
  const parsed = parseObject(text) ?? parseAsEdited(text, causes);
  if (!isObject(parsed)) causes.push('does not hold a JSON object');

  const entries = causes.length === 0 && isObject(parsed) ? Object.entries(parsed) : [];
  const stored = new Map(entries.map(([key, value]) => [key.toLowerCase(), value]));
  const config: Record<string, unknown> = {};
  for (const [key, { fallback, accepts, expected }] of Object.entries(SETTINGS)) {
    const value = stored.get(key.toLowerCase()) ?? fallback;
    config[key] = accepts(value) ? value : fallback;
    if (!accepts(value)) causes.push(`needs ${expected} for ${key}`);
  }
  return {
    config: config as unknown as Config,
    problem:
      causes[0] && `${PAIR_FOLDER}/${CONFIG_FILE} ${causes[0]}. The default applies for now.`,
  };
}

/** With comments and trailing commas. Loading the parser would slow every call, so only this does. */
function parseAsEdited(text: string, causes: string[]): unknown {
  const { parse, printParseErrorCode } = require('jsonc-parser') as typeof jsonc;
  const errors: jsonc.ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true });
  for (const { error, offset } of errors.slice(0, 1)) {
    const line = text.slice(0, offset).split('\n').length;
    causes.push(`is not UTF-8 JSON (${printParseErrorCode(error)} on line ${line})`);
  }
  return parsed;
}

/** Activity renews a claim or a presence at most this often. */
export function renewalInterval(config: Config): number {
  return Math.min(config.claimTtlMs / 20, 10 * SECOND);
}
