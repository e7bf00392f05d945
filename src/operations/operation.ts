import * as z from 'zod/mini';
import { LIMITS } from '../core/base/limits';
import type { Scope } from '../core/base/repo';
import type { Caller } from '../core/state/model/participant';

/** Who calls an operation, from where, and through what. */
export interface Context extends Scope {
  caller: Caller;
  /** The folder that relative paths start from. */
  cwd: string;
  /** Replies to a tool call are paid for in an agent's context, so they are kept short. */
  surface: 'cli' | 'tool' | 'ui';
  /** A program reads standard output, which must hold nothing but the result. */
  isJson?: boolean;
  /** The flags that a suggested command needs to reach the same repository as the same caller. */
  commonFlags: string[];
  /** How long the call may block before the caller's host gives up on it. */
  patienceMs: number;
  /** Runs `task` once the reply has been written out. */
  afterReply(task: () => Promise<void>): void;
}

type Field<Input extends z.ZodMiniObject> = Extract<keyof z.input<Input>, string>;

/** One thing that Pair does. The CLI, the MCP tools and the webview's requests derive from it. */
export interface Operation<Input extends z.ZodMiniObject = z.ZodMiniObject, Result = unknown> {
  /** One sentence, for help and as the tool's description. */
  summary: string;
  input: Input;
  /** A few words on each field. */
  help: Record<Field<Input>, string>;
  /** `write` only adds to Pair's own state. `destructive` may change the user's files. */
  effect: 'read' | 'write' | 'destructive';
  cli?: {
    /** The fields that arguments fill, in order. The last one takes all that are left. */
    positional?: Field<Input>[];
    /** Flags not named after their field. `false` gives the field no flag. */
    flags?: Partial<Record<Field<Input>, string | false>>;
  };
  /** Present when the operation is also the MCP tool `pair_<name>`, or an action of that tool. */
  tool?: {
    omit?: Field<Input>[];
    /** For a command of its own that shares a tool: that tool, and its action if not its name. */
    family?: string;
    action?: string;
  };
  run(input: z.output<Input>, context: Context): Promise<Result>;
  render(result: Result, context: Context): string;
  /** The exact bytes for a pipe, where they differ from the text that is safe to show. */
  raw?(result: Result): Uint8Array | undefined;
  /** The ids of the board events that the rendered result shows whole. */
  shows?(result: Result): string[];
  /** The CLI's exit code, where a result can be a failure. */
  exitCode?(result: Result): number;
}

export function defineOperation<Input extends z.ZodMiniObject, Result>(
  operation: Operation<Input, Result>,
): Operation<Input, Result> {
  return operation;
}

// Schemas that several operations share.

export function pathList() {
  return z.array(z.string()).check(z.maxLength(LIMITS.pathsPerCall));
}

export function seconds() {
  return z.number().check(z.gte(0), z.lte(LIMITS.waitSeconds));
}

export function countUpTo(most: number) {
  return z.int().check(z.gte(1), z.lte(most));
}

/** Longer than a chosen name may be: Pair numbers names, and sync adds a person to them. */
export function participantName() {
  return z.string().check(z.minLength(1), z.maxLength(5 * LIMITS.nameLength));
}

export function shortText() {
  return z.string().check(z.maxLength(LIMITS.noteLength));
}

export function someText() {
  return z.string().check(z.minLength(1));
}

export function turnName() {
  return z.string().check(z.regex(/^(last|[1-9]\d{0,14})$/, 'a number from pair log, or last'));
}
