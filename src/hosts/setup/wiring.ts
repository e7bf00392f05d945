import type { JsonObject } from '../../core/base/json';
import type { Repo } from '../../core/base/repo';

/** Something that Pair keeps in a settings file, under a path of keys. */
export type SettingsEntry = { at: string[] } & (
  | {
      /** An object is merged, so that what the user added to it stays. */
      value: unknown;
      /** Where given, a value that fails it is the user's and is left alone. */
      isOurs?(value: unknown): boolean;
    }
  /** Pair's items in a list that others use too. */
  | { items: unknown[]; isOurs(item: unknown): boolean }
  /** A value that the file needs, but that is not Pair's. It goes only with the whole file. */
  | { required: unknown }
);

export interface Placement {
  /** The file applies to all of the user's folders. */
  isInHome: boolean;
  /** The roots of the repositories that rely on it. */
  repos: string[];
}

export type Quirk = 'comments' | 'a byte order mark';

/** One settings file of a host. With both places, the home serves where the other is tracked. */
export interface Part {
  /** Names it in the list of wired repositories. Hooks are `<host> hooks`. */
  id: string;
  /** A repo path. */
  inRepo?: string;
  /** An absolute path. */
  inHome?: string;
  /** The host would not read the repository's file, so the home serves. */
  isOverridden?: boolean;
  /** `only`: written with --shared alone. `never`: stays out of git even then. */
  sharing?: 'only' | 'never';
  /** Another host uses it too, so finding it does not show that this host was wired. */
  isBorrowed?: boolean;
  /** What makes the host ignore the whole file. Trailing commas count as comments. */
  intolerances?: Quirk[];
  entries(placement: Placement): SettingsEntry[];
}

export interface SetupFinding {
  level: 'ok' | 'note' | 'problem';
  /** A host's title, or the part of Pair that was checked. */
  subject: string;
  message: string;
  fix?: string;
}

export interface Obstacle {
  message: string;
  fix: string;
}

/** A host's settings by absolute path. Empty for a file that is missing or broken. */
export type SettingsReader = (path: string) => JsonObject;

/** How one host is found, wired and checked. */
export interface HostSetup {
  title: string;
  /** No test runs the real host. */
  isFromDocs?: boolean;
  /** It counts as installed when one of these is on the PATH, or one of the traces exists. */
  programs: string[];
  traces(): string[];
  /** The first version with all that Pair relies on, and what goes wrong before it. */
  oldest?: { version: string; otherwise: string };
  parts(repo: Repo): Part[] | Promise<Part[]>;
  /** What only the user can do. */
  steps: string[];
  /** Settings that are known to keep Pair's hooks from firing. */
  obstacles?(repo: Repo, read: SettingsReader): Obstacle[];
}
