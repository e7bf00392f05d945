/** Stands for text that only running the command would tell. No real argument holds a NUL. */
export const UNRESOLVED = '\0';

export function isResolved(text: string): boolean {
  return !text.includes(UNRESOLVED);
}

/** What a script makes of a text. Undefined when that cannot be told. */
export type Rewriter = (text: string) => string | undefined;

/** Text, whatever a file holds when the step runs, or what a filter makes of some files. */
export type KnownContent = string | { file: string } | { madeFrom: string[]; rewrite?: Rewriter };

export function sourcesOf(content: KnownContent): string[] {
  if (typeof content === 'string') return [];
  return 'file' in content ? [content.file] : content.madeFrom;
}

export interface TransferStep {
  kind: 'copy' | 'move' | 'link';
  sources: string[];
  target: string;
  /** Whether the sources go inside the target. Absent when they do if it is a folder. */
  isIntoTarget?: boolean;
  isRecursive?: boolean;
  keepsExisting?: boolean;
  /** A link at the target is replaced, and not written through. */
  replacesLink?: boolean;
  /** What the source folder lacks is deleted from the target. */
  deletesExtras?: boolean;
}

export interface GitStep {
  kind: 'git';
  /** After every `-C`. */
  folder: string;
  subcommand: string;
  args: string[];
  /** From `-c`, by lower-case key. */
  config: Record<string, string>;
  hasLiteralPathspecs: boolean;
  /** From `GIT_INDEX_FILE`. */
  indexFile?: string;
  input: KnownContent;
}

export interface PatchStep {
  kind: 'patch';
  folder: string;
  patch: KnownContent;
  /** How many leading folders to drop from each name. Without it, all of them. */
  strip?: number;
  /** The one file to patch, whatever the patch names. */
  file?: string;
  isReverse: boolean;
}

/** A call of Pair that acts on git, and so bears on the steps after it. */
export interface PairStep {
  kind: 'pair';
  folder: string;
  command: string;
  args: string[];
}

/** Paths are absolute, and otherwise as typed: a trailing slash or `link/..` keeps its meaning. */
export type Action =
  | { kind: 'write'; path: string; content: KnownContent; isAppend?: boolean }
  | { kind: 'edit'; path: string; replacesLink?: boolean; rewrite?: Rewriter }
  | PatchStep
  | { kind: 'touch' | 'make-folder' | 'change-mode'; path: string }
  | { kind: 'remove'; path: string; isRecursive?: boolean }
  | TransferStep
  | GitStep
  | PairStep;

/** The path at which it acts. */
export function placeOf(action: Action): string {
  if ('path' in action) return action.path;
  return 'folder' in action ? action.folder : action.target;
}

export type ShellStep = Action & {
  /** The program, as a message would name it: `rm`, `git reset`. */
  program: string;
  /** It lies in a branch, so later steps cannot count on it. */
  mayBeSkipped: boolean;
  /** It is part of a script in package.json. */
  isInScript?: boolean;
};

/** What a command takes from a program that only lists. The arguments have been checked. */
export type Question =
  | { kind: 'git'; folder: string; args: string[] }
  | { kind: 'processes'; pattern: string; isFull: boolean; isExact: boolean; ignoresCase: boolean }
  | { kind: 'ports'; ports: number[]; isTable: boolean }
  | { kind: 'process-table'; isUserFirst: boolean };

export interface Place {
  cwd: string;
  home: string;
  /** To the questions of an earlier reading, by their keys. */
  answers?: ReadonlyMap<string, string>;
}

/** What a command's text says, before git is asked anything. */
export interface Reading extends Place {
  /** There is no step, nothing unknown and no call of Pair. */
  isReadOnly: boolean;
  /** The folder in which it leaves the shell, where that can be told. */
  endsIn?: string;
  /** Names the parts whose effect cannot be foreseen. `Impact.unknowns` completes the list. */
  unknowns: string[];
  /** The folders in which those parts run, where they are resolved. */
  unknownFolders: string[];
  /** Absolute paths that those parts probably write. */
  likelyTargets: string[];
  /** Something that may write goes on after the command has returned. */
  runsInBackground: boolean;
  /** The subcommands of Pair that it runs, such as `decide`. Empty text for a call with none. */
  pairCommands: string[];
  steps: ShellStep[];
  /** The processes that it would signal, as `kill` takes them. */
  signals: { target: string; program: string }[];
  /** What a reading with `answers` could tell more of, by key. */
  questions: Map<string, Question>;
}
