import type { ErrorCode } from '../core/base/errors';
import type { BoardEvent } from '../core/state/board/event';
import type { Roster } from '../core/state/participants/roster';
import type { Queries } from '../live/queries';
import type { InputOf, OperationName, ResultOf } from '../operations/table';
import type { Look } from './looks';

/** The only operations that a page may ask for. */
export const ALLOWED_OPERATIONS = [
  'status',
  'board',
  'commits',
  'diff',
  'commit',
  'undo',
  'say',
  'release',
  'decide',
  'task list',
  'task show',
  'task diff',
  'task archive',
  'task clear',
  'memory search',
  'memory get',
  'memory archive',
  'memory restore',
] as const satisfies readonly OperationName[];

/** A value as it arrives after JSON. */
type Sent<Value> = Value extends { toJSON(): infer Json }
  ? Json
  : Value extends object
    ? { [Key in keyof Value]: Sent<Value[Key]> }
    : Value;

export type AllowedOperation = (typeof ALLOWED_OPERATIONS)[number];
export type RequestName = AllowedOperation | keyof Queries;

type Exchanges = {
  [Name in AllowedOperation]: { input: InputOf<Name>; result: ResultOf<Name> };
} & {
  [Name in keyof Queries]: {
    input: Parameters<Queries[Name]>[1];
    result: Awaited<ReturnType<Queries[Name]>>;
  };
};
export type Input<Name extends RequestName> = Exchanges[Name]['input'];
export type Answer<Name extends RequestName> = Sent<Exchanges[Name]['result']>;

/** What can change under a page. It is told the topic, and asks again for what it shows. */
export type Topic = 'state' | 'board' | 'git' | 'work';

export interface Session extends Roster {
  root: string;
  name: string;
  ignoresCase: boolean;
  /** Whom the page acts as. Absent when it can only read. */
  you?: string;
  looks: [name: string, look: Look][];
  problems: string[];
}

export interface Request<Name extends RequestName = RequestName> {
  type: 'request';
  id: number;
  /** The repository that the page was showing. */
  root: string;
  name: Name;
  input: Input<Name>;
}

export interface Reply {
  type: 'reply';
  id: number;
  result?: unknown;
  /** `dependencies` are the changes on which a commit or an undo stopped. */
  error?: { code: ErrorCode; message: string; dependencies?: unknown };
  warnings: string[];
}

export type FromPage =
  { type: 'ready' } | { type: 'open'; root: string; path: string; line?: number } | Request;

export type ToPage =
  | { type: 'translations'; bundle: Record<string, string> }
  | { type: 'session'; session?: Session }
  | { type: 'changed'; topic: Topic }
  /** Puts the cursor in the composer, to answer `event` if there is one. */
  | { type: 'compose'; event?: BoardEvent }
  | Reply;
