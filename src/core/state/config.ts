import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { isObject } from '../json';
import { CONFIG_FILE, PAIR_FOLDER } from '../store/folder';
import { HOUR, SECOND } from '../text/format';

const DEFAULTS = { claimTtlMs: 2 * HOUR };

export type Config = typeof DEFAULTS;

export interface ParsedConfig {
  config: Config;
  /** People edit this file, so a faulty one stays in place and the defaults apply meanwhile. */
  problem?: string;
}

export function newConfigText(now: number): string {
  const config = { version: 1, createdAt: new Date(now).toISOString(), ...DEFAULTS };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}

export function parseConfig(text: string | undefined): ParsedConfig {
  if (text === undefined) return { config: DEFAULTS };
  const faulty = (cause: string): ParsedConfig => ({
    config: DEFAULTS,
    problem: `${PAIR_FOLDER}/${CONFIG_FILE} ${cause}. The defaults apply until it is fixed.`,
  });

  const errors: ParseError[] = [];
  const stored: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    return faulty(`is not UTF-8 JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
  if (!isObject(stored)) return faulty('does not hold a JSON object');

  const settings = new Map(
    Object.entries(stored).map(([key, value]) => [key.toLowerCase(), value]),
  );
  const claimTtlMs = settings.get('claimttlms') ?? DEFAULTS.claimTtlMs;
  if (typeof claimTtlMs !== 'number' || claimTtlMs <= 0) {
    return faulty('needs a positive number of milliseconds for claimTtlMs');
  }
  return { config: { claimTtlMs } };
}

/** Activity renews a claim or a presence at most this often. */
export function renewalInterval(config: Config): number {
  return Math.min(config.claimTtlMs / 20, 10 * SECOND);
}
