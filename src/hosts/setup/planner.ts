import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toPairError } from '../../core/base/errors';
import { someOf } from '../../core/base/format';
import { isInternal, realPath, relativeToRepo } from '../../core/base/paths';
import type { Repo } from '../../core/base/repo';
import { word } from '../../core/base/safe-text';
import { type ExcludeList, readExcludeList } from '../../core/git/exclude-list';
import { gitText } from '../../core/git/run';
import { readWiredRepos, wiredReposFile } from '../wired-repos';
import { hasAnyEntry, takenKeys, withEntries, withoutEntries } from './merge';
import { hasQuirk, readSettings, type SettingsFile, textWith } from './settings-file';
import type { Part, Quirk, SettingsEntry } from './wiring';

export interface Mode {
  isShared?: boolean;
  isRemoval?: boolean;
}

export interface Write {
  path: string;
  /** Undefined deletes the file. */
  content?: string | Buffer;
}

/** What one host's parts come to. */
export interface Outcome {
  writes: Write[];
  notes: string[];
  problems: string[];
  /** Whether something of Pair's was there for this repository already. */
  wasWired: boolean;
}

/** Works out the writes that wire or unwire hosts in one repository. It changes nothing. */
export class Planner {
  readonly #repo: Repo;
  readonly #mode: Mode;
  readonly #tracked: Set<string>;
  readonly #excludeList: ExcludeList;
  readonly #hidden: Set<string>;
  readonly #wired = readWiredRepos();

  static async open(repo: Repo, mode: Mode, parts: Part[]): Promise<Planner> {
    const paths = parts.flatMap(({ inRepo }) => (inRepo && placeInRepo(repo, inRepo)) || []);
    const listed = paths.length > 0 ? await gitText(repo, ['ls-files', '-z', '--', ...paths]) : '';
    return new Planner(repo, mode, new Set(listed.split('\0')));
  }

  private constructor(repo: Repo, mode: Mode, tracked: Set<string>) {
    this.#repo = repo;
    this.#mode = mode;
    this.#tracked = tracked;
    this.#excludeList = readExcludeList(repo);
    this.#hidden = new Set(this.#excludeList.hidden);
  }

  planHost(parts: Part[]): Outcome {
    const outcome: Outcome = { writes: [], notes: [], problems: [], wasWired: false };
    const { isShared, isRemoval } = this.#mode;
    for (const part of parts) {
      if (part.sharing === 'only' && !isShared && !isRemoval) continue;
      const isPlaced = (isRemoval || !part.isOverridden) && this.#planInRepo(part, outcome);
      this.#planInHome(part, !isPlaced && !isRemoval, outcome);
    }
    return outcome;
  }

  /** The writes that keep Pair's own lists in step with the hosts planned so far. */
  listWrites(): Write[] {
    const writes: Write[] = [];
    const excluded = this.#excludeList.contentWith([...this.#hidden]);
    if (excluded) writes.push({ path: realPath(this.#excludeList.path), content: excluded });

    const inUse = Object.entries(this.#wired).filter(([, repos]) => repos.length > 0);
    const content = JSON.stringify(Object.fromEntries(inUse), undefined, 2);
    if (content !== JSON.stringify(readWiredRepos(), undefined, 2)) {
      writes.push({ path: wiredReposFile(), content: inUse.length > 0 ? content : undefined });
    }
    return writes;
  }

  /** Says whether the repository's file serves the part, or was meant to. */
  #planInRepo(part: Part, outcome: Outcome): boolean {
    if (part.inRepo === undefined) return false;
    const { isRemoval } = this.#mode;
    const isShared = this.#mode.isShared && part.sharing !== 'never';
    const path = placeInRepo(this.#repo, part.inRepo);
    const giveUp = (reason: string) => {
      if (!isRemoval && !part.inHome) outcome.problems.push(`${part.inRepo} ${reason}`);
      return false;
    };
    if (path === undefined) return giveUp('leads out of the working tree, so it was left alone.');

    const entries = part.entries({ isInHome: false, repos: [this.#repo.root] });
    const isOffLimits = this.#tracked.has(path) && !this.#mode.isShared;
    const isPlaced = this.#withFile(join(this.#repo.root, path), outcome, (file) => {
      const hasOurs = hasAnyEntry(file.settings, entries);
      outcome.wasWired ||= hasOurs && !part.isBorrowed;
      if (!isRemoval && part.inHome && fatalQuirk(file, part)) return false;
      if (isOffLimits) {
        if (hasOurs && isRemoval) outcome.notes.push(leftInTracked(path));
        return hasOurs || giveUp('is tracked, so it was left alone. To change it, add --shared.');
      }
      this.#edit(file, part, entries, !isRemoval, outcome);
      if (isRemoval || isShared) this.#hidden.delete(path);
      else if (file.text === undefined) this.#hidden.add(path);
      return true;
    });
    return isPlaced ?? true;
  }

  /** A file in the home serves every listed repository, and is cleared when the last one leaves. */
  #planInHome(part: Part, isNeeded: boolean, outcome: Outcome): void {
    if (part.inHome === undefined) return;
    const { root } = this.#repo;
    const listed = this.#wired[part.id] ?? [];
    const wasListed = listed.includes(root);
    if (!isNeeded && !wasListed) return;
    outcome.wasWired ||= wasListed && !part.isBorrowed;

    const others = listed.filter((each) => each !== root && existsSync(each));
    const repos = (isNeeded ? [...others, root] : others).toSorted();
    this.#withFile(realPath(part.inHome), outcome, (file) => {
      this.#edit(file, part, part.entries({ isInHome: true, repos }), repos.length > 0, outcome);
      this.#wired[part.id] = repos;
      if (isNeeded && part.inRepo) {
        const reason = 'is tracked, or the host would not read it';
        outcome.notes.push(`${word(file.path)} is used, since ${part.inRepo} ${reason}.`);
      }
    });
  }

  #edit(
    file: SettingsFile,
    part: Part,
    entries: SettingsEntry[],
    isWanted: boolean,
    outcome: Outcome,
  ) {
    const content = textWith(
      file,
      (isWanted ? withEntries : withoutEntries)(file.settings, entries),
    );
    if (content !== file.text) outcome.writes.push({ path: file.path, content });
    if (!isWanted) return;

    const taken = takenKeys(file.settings, entries);
    const name = this.#nameOf(file.path);
    if (taken.length > 0)
      outcome.notes.push(`${name} has its own ${someOf(taken)}, which was kept.`);
    const quirk = fatalQuirk(file, part);
    if (quirk) {
      outcome.problems.push(`${name} has ${quirk}, so the host ignores it. Save it as plain JSON.`);
    }
  }

  /** A file that cannot be used is one host's problem, and does not stop the others. */
  #withFile<Result>(path: string, outcome: Outcome, use: (file: SettingsFile) => Result) {
    try {
      return use(readSettings(path));
    } catch (error) {
      const cause = toPairError(error).message.replace(/\.$/, '');
      const message = `${this.#nameOf(path)} was left alone: ${cause}.`;
      // With nothing named, a removal looks at every host's files, also those that Pair never wrote.
      const isOursToClear = this.#hidden.has(relativeToRepo(this.#repo, path) ?? '');
      (this.#mode.isRemoval && !isOursToClear ? outcome.notes : outcome.problems).push(message);
      return undefined;
    }
  }

  #nameOf(path: string): string {
    return word(relativeToRepo(this.#repo, path) ?? path);
  }
}

function fatalQuirk(file: SettingsFile, { intolerances = [] }: Part): Quirk | undefined {
  return intolerances.find((quirk) => hasQuirk(file, quirk));
}

function leftInTracked(path: string): string {
  return `${path} is tracked and keeps Pair's entries. To take them out, add --shared.`;
}

/** Where a settings file really is. A cloned repository must not aim a write elsewhere by a link. */
function placeInRepo(repo: Repo, path: string): string | undefined {
  const real = relativeToRepo(repo, realPath(join(repo.root, path)));
  return real === undefined || isInternal(real) ? undefined : real;
}
