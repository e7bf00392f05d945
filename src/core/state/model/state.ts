import type { JsonObject } from '../../base/json';
import type { ProcessRef } from '../../base/processes';
import type { Repo } from '../../base/repo';
import type { BoardEvent, EventDraft } from '../board/event';
import type { Claim } from './claim';
import type { Config } from './config';
import type { Participant } from './participant';

/** Who is in a checkout and what they hold, at one moment. */
export interface State {
  repo: Repo;
  now: number;
  config: Config;
  /** What is wrong with the config file, if anything. */
  configProblem?: string;
  claims: Claim[];
  participants: Participant[];
  queue: Waiter[];
  /** The open editor windows. */
  windows: EditorWindow[];
  /** Entries of claims.json that only make `pair` 0.1 back off. No ruling reads them. */
  publishedTouches: JsonObject[];
}

/** A state that is being changed. Its changes and its events are stored together. */
export interface Draft extends State {
  post(event: EventDraft): BoardEvent;
  /** The person has joined in this change. A stored name cannot tell that, as anyone can write it. */
  isByPerson?: boolean;
}

/** A claim that waits for its paths. The queue is in order of arrival. */
export interface Waiter {
  ticket: string;
  agent: string;
  paths: string[];
  note: string;
  process: ProcessRef;
  until: number;
}

/** An editor window that has this checkout open, for as long as its process lives. */
export interface EditorWindow {
  id: string;
  process: ProcessRef;
  /** The repo paths of the person's unsaved buffers. */
  unsaved: string[];
  /** When the hold on them lapses, unless the window renews it. */
  unsavedUntil: number;
  act?: PersonsAct;
}

/** The person is changing files without a buffer, as by a rename in the explorer. */
export interface PersonsAct {
  /** Repo paths of files and folders. */
  paths: string[];
  evidence: 'observed' | 'inferred';
  /** When it lapses, should the window never report its end. */
  until: number;
}
