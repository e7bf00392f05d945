import type { Caller } from '../state/model/participant';
import type { Act, Hold } from './holds';

// What the guard is told by a host, and what it answers, in no host's own terms.

/** A run of lines in a patch, found by its old lines and not by number. */
export interface PatchHunk {
  /** Lines to find first, in order, such as the head of the enclosing function. */
  anchors: string[];
  oldLines: string[];
  newLines: string[];
  isAtEnd: boolean;
}

export interface Replacement {
  oldText: string;
  newText: string;
  everywhere: boolean;
}

/** Paths are absolute. */
export type FileEdit =
  | { kind: 'write'; path: string; content: string }
  | { kind: 'replace'; path: string; replacements: Replacement[] }
  | { kind: 'patch'; path: string; hunks: PatchHunk[]; moveTo?: string }
  | { kind: 'delete'; path: string }
  /** A change to one file whose result cannot be foreseen, such as a notebook edit. */
  | { kind: 'opaque'; path: string };

export type ToolCall =
  | { type: 'edit'; edits: FileEdit[] }
  | {
      type: 'shell';
      command: string;
      isBackground?: boolean;
      isPowerShell?: boolean;
      /** It may start in another folder than the event's. */
      isFolderUnsure?: boolean;
    }
  /** A tool that may change any file, such as one of another MCP server. */
  | { type: 'other'; tool: string; edits: FileEdit[]; likelyTargets: string[] };

export type HostEvent = {
  /** Its `session` is always set. */
  caller: Caller;
  /** Absolute. For a shell call, the folder in which the command starts. */
  cwd: string;
  /** Whether the host would show its own prompt for an `ask`, to a person who is there. */
  canAsk: boolean;
  /** Whether text in `context` reaches the model on this event. */
  canInform: boolean;
  /** Whether the host can start a turn for this session once it is idle. */
  canBeWoken?: boolean;
  /** The session is one of the chats in a window. */
  isChat?: boolean;
  /** What runs Pair in this session's shell, for the commands that a refusal suggests. */
  pairCommand: string;
  /** What the host tells of the subagent that calls. `parentId` is for one that another started. */
  assignment?: { task?: string; parentId?: string };
} & (
  | { type: 'session-start' }
  | { type: 'prompt'; prompt: string }
  /** Also when it is resumed. It ends with its `turn-end`. */
  | { type: 'subagent-start' }
  /** One of Pair's own tools is about to be called. */
  | { type: 'pair-tool' }
  /** `callId` is the same before and after one call. `input` is the tool's, as the host sent it. */
  | { type: 'before-tool'; callId: string; call: ToolCall; input?: object }
  | { type: 'after-tool'; callId: string; call: ToolCall; hasFailed?: boolean; output?: string }
  | { type: 'turn-end'; hasBackgroundWork?: boolean }
  /** Not sent for /clear, after which the same session goes on under a new id. */
  | { type: 'session-end' }
);

export type BeforeEvent = HostEvent & { type: 'before-tool' };
export type AfterEvent = HostEvent & { type: 'after-tool' };

/** Empty lets the call go on to the user's own permission rules. There is no "allow". */
export interface GuardAnswer {
  /** Only before a tool call. */
  ruling?: { verdict: 'refuse' | 'ask'; reason: string };
  /** For the model. Only when `canInform`. At the end of a turn, the turn should go on with it. */
  context?: string;
  /** To call once the answer has been written out. Until then its messages count as unread. */
  confirm?(): Promise<void>;
}

/** Why a call may not go through as it is. */
export interface Objection {
  verdict: 'refuse' | 'ask';
  /** Who and why, a sentence each. */
  reasons: string[];
  /** What the agent can do instead. */
  advice: string[];
  paths: string[];
  /** What stands in the way. Once none of it does, the decision about the call is moot. */
  obstacles?: Obstacle[];
}

/** Someone's hold on the objection's paths, or without a hold, that agent's being here. */
export interface Obstacle {
  holder?: string;
  hold?: Hold;
  act?: Act;
}
