import { mention, someOf } from '../base/format';
import type { Repo } from '../base/repo';
import { CLAIMS_FILE, CONFIG_FILE, listDamagedFiles, pairFileReader } from '../store/folders';
import { rebuildClaims } from './claims/rebuild';
import { parseClaims, serializeClaims } from './model/claims-file';
import { parseConfig } from './model/config';
import {
  PARTICIPANTS_FILE,
  parseParticipants,
  parseQueue,
  parseWindows,
  QUEUE_FILE,
  REMOTE_ROSTER_FILE,
  serializeParticipants,
  serializeQueue,
  serializeWindows,
  WINDOWS_FILE,
} from './model/files';
import type { State } from './model/state';
import { recallAuthors } from './participants/authors';
import { findOverlaps } from './participants/roster';

const LOADED_FILES = [CONFIG_FILE, CLAIMS_FILE, PARTICIPANTS_FILE, QUEUE_FILE, WINDOWS_FILE];

/** The files that a state and its roster are read from. */
export const STATE_FILES = [...LOADED_FILES, REMOTE_ROSTER_FILE];

export interface Loaded {
  state: State;
  /** The text of each state file that exists. */
  texts: Map<string, string>;
  /** The files that could not be read whole. */
  damaged: string[];
}

/** Needs no lock: each file is replaced atomically. */
export function loadState(repo: Repo, now: number): Loaded {
  const read = pairFileReader(repo);
  const texts = new Map<string, string>();
  for (const name of LOADED_FILES) {
    const text = read(name);
    if (text !== undefined) texts.set(name, text);
  }

  const damaged: string[] = [];
  const parseList = <Item>(name: string, parse: (text: string) => Item[] | undefined): Item[] => {
    const text = texts.get(name);
    const items = text === undefined ? [] : parse(text);
    if (!items) damaged.push(name);
    return items ?? [];
  };

  const { config, problem } = parseConfig(texts.get(CONFIG_FILE));
  const stored = parseList(PARTICIPANTS_FILE, parseParticipants);
  const participants = stored.length > 0 ? stored : recallAuthors(repo, now);
  const queue = parseList(QUEUE_FILE, parseQueue);
  const windows = parseList(WINDOWS_FILE, parseWindows);
  let publishedTouches: State['publishedTouches'] = [];
  const claims = parseList(CLAIMS_FILE, (text) => {
    const parsed = parseClaims(repo, text);
    publishedTouches = parsed.touches;
    if (!parsed.isDamaged) return parsed.claims;
    damaged.push(CLAIMS_FILE);
    const lastSeen = new Map(participants.map(({ name, lastSeen }) => [name, lastSeen]));
    const rebuilt = rebuildClaims(repo, parsed.claims, lastSeen);
    return rebuilt.filter(({ renewed }) => now - renewed < config.claimTtlMs);
  });

  const state = {
    repo,
    now,
    config,
    configProblem: problem,
    claims,
    participants,
    queue,
    windows,
    publishedTouches,
  };
  return { state, texts, damaged };
}

/** The files whose text would differ from what was loaded. Claims come first: they matter most. */
export function changedFiles({ texts }: Loaded, state: State): Map<string, string> {
  const files = new Map([
    [CLAIMS_FILE, serializeClaims(state.claims, state.publishedTouches)],
    [PARTICIPANTS_FILE, serializeParticipants(state.participants)],
  ]);
  if (state.queue.length > 0 || texts.has(QUEUE_FILE)) {
    files.set(QUEUE_FILE, serializeQueue(state.queue));
  }
  if (state.windows.length > 0 || texts.has(WINDOWS_FILE)) {
    files.set(WINDOWS_FILE, serializeWindows(state.windows));
  }
  return new Map([...files].filter(([name, text]) => text !== texts.get(name)));
}

/** What is wrong in `.pair/` and wants someone's attention, a sentence each. */
export function findProblems(state: State): string[] {
  const problems = state.configProblem ? [state.configProblem] : [];
  for (const { path, holders } of findOverlaps(state)) {
    problems.push(`${mention(path)} is claimed twice, by ${someOf(holders)}.`);
  }
  for (const { agent, unusable = [] } of state.claims) {
    if (unusable.length === 0) continue;
    problems.push(`The claim of ${mention(agent)} on ${someOf(unusable, 3)} protects nothing.`);
  }
  const damaged = listDamagedFiles(state.repo);
  if (damaged.length > 0) {
    problems.push(`Damaged and kept aside, to look at or delete: ${someOf(damaged, 2)}.`);
  }
  return problems;
}
