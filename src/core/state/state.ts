import type { BoardEvent, EventDraft } from '../board/event';
import type { Claim } from '../claims/claim';
import type { Waiter } from '../claims/queue';
import type { JsonObject } from '../json';
import type { Participant } from '../participants/participant';
import type { EditorWindow } from '../participants/windows-file';
import type { Repo } from '../repo/find';
import type { Config } from './config';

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
}
