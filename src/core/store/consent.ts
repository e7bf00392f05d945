import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, parseObject } from '../base/json';
import type { Repo } from '../base/repo';
import { readText } from './files';
import { userDataFolder } from './folders';
import { transact } from './transaction';

const CONSENT_FILE = 'consent.json';

/** What the person has granted in one checkout. It is kept where no agent's sandbox can write. */
export interface Consent {
  pausedUntil?: number;
  /** Calls that may go through once. */
  passes?: { agent: string; call: string; until: number }[];
  /** Present while sync is on. */
  sync?: SyncConsent;
}

export interface SyncConsent {
  remote: string;
  /** Where the remote led when the person agreed, without passwords. */
  address: string;
  /** The kinds that may leave. */
  kinds: string[];
  /** Also in the checkout's sync state, so that another clone at this path inherits nothing. */
  key: string;
}

function readAll(): Record<string, unknown> {
  return parseObject(readText(join(userDataFolder(), CONSENT_FILE)) ?? '') ?? {};
}

export function readConsent(repo: Repo): Consent {
  const consent = readAll()[repo.root];
  return isObject(consent) ? consent : {};
}

/** Lets `change` edit this checkout's consent in place, under a lock. */
export function updateConsent<Result>(
  repo: Repo,
  change: (consent: Consent) => Result,
): Promise<Result> {
  mkdirSync(userDataFolder(), { recursive: true, mode: 0o700 });
  return transact(join(userDataFolder(), 'consent.lock'), (transaction) => {
    const consent = readConsent(repo);
    const result = change(consent);
    transaction.write(CONSENT_FILE, JSON.stringify({ ...readAll(), [repo.root]: consent }));
    return result;
  });
}
