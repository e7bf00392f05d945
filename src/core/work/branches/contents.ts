import { PairError } from '../../base/errors';
import { mention } from '../../base/format';
import { FOLDER_MODE, LINK_MODE, SUBMODULE_MODE } from '../../base/modes';
import type { Repo } from '../../base/repo';
import type { ObjectReader, TreeEntry } from '../../git/objects';
import { isAncestor } from '../../git/refs';
import { commitsOnlyIn } from '../../git/revisions';
import { compareTrees, ObjectWriter, type TreeDifference } from '../../git/trees';
import { JOURNAL_LIMITS } from '../../journal/records';
import { hasLines } from '../../journal/versions';
import { findHunks } from '../../ownership/hunks';
import { toBytes, toLines } from '../../ownership/lines';
import { type Merged, withoutChange } from '../../ownership/merge';
import { type Content, type Form, isSameContent } from '../../ownership/sheet';
import { isAsSound } from '../../ownership/soundness';
import { syntaxOf } from '../../ownership/syntax';

// Commits are merged with the same merge as uncommitted changes, which is finer than git's. So a blob
// is read as a `Content` that has its path, and a rename then merges like any other change.

/** A blob without lines has this and its id as its only line. No text begins so. */
const WHOLE = '\0';

export const NO_FILE: Content = { lines: [] };

/** One file before and after some work. */
export interface Delta {
  from: Content;
  to: Content;
}

export function isWhole({ lines }: Content): boolean {
  return lines[0]?.startsWith(WHOLE) ?? false;
}

export function formOf(contents: readonly Content[]): Form {
  const path = contents.findLast((content) => content.path)?.path ?? '';
  return { isWhole: contents.some(isWhole), syntax: syntaxOf(path) };
}

/** The change made again on other content. Where the two conflict, the change's lines stay. */
export function applied({ from, to }: Delta, onto: Content): Merged {
  const sides = [from, onto, to];
  const form = formOf(sides);
  const merged = withoutChange({ before: onto, after: from, now: to }, form);
  const isOneSide = merged.content === to || merged.content === onto;
  if (isOneSide || merged.conflictLine !== undefined || isAsSound(merged.content, sides, form)) {
    return merged;
  }
  const [first] = findHunks(to.lines, merged.content.lines);
  return { content: to, conflictLine: (first?.oldStart ?? 0) + 1 };
}

/** Two additions at one spot merge in either order, so two ways to one result may differ in that. */
export function isSameButForOrder(a: Content, b: Content): boolean {
  const sorted = (content: Content) => ({ ...content, lines: content.lines.toSorted() });
  return a.lines.length === b.lines.length && isSameContent(sorted(a), sorted(b));
}

/** Reads and makes git's objects as contents, each only once. */
export class Contents {
  readonly repo: Repo;
  readonly writer: ObjectWriter;
  private readonly reader: ObjectReader;
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(repo: Repo, reader: ObjectReader, head: string) {
    this.repo = repo;
    this.reader = reader;
    this.writer = new ObjectWriter(repo, reader, head);
  }

  commitsOnlyIn(tip: string, other: string): Promise<readonly string[]> {
    return this.once(`range ${other} ${tip}`, () => commitsOnlyIn(this.repo, tip, other));
  }

  isAncestor(older: string, newer: string): Promise<boolean> {
    return this.once(`ancestor ${older} ${newer}`, () => isAncestor(this.repo, older, newer));
  }

  treeOf(commit: string): Promise<string | undefined> {
    return this.reader.treeOf(commit);
  }

  async entryAt(commit: string, path: string): Promise<TreeEntry | undefined> {
    const entry = await this.reader.entryAt(commit, path);
    return entry?.mode === FOLDER_MODE ? undefined : entry;
  }

  async at(commit: string, path: string): Promise<Content> {
    return this.of(path, await this.entryAt(commit, path));
  }

  /** The file that has this path in `origin`, as it is in `commit`, whatever its name is there. */
  async following(origin: string, commit: string, path: string): Promise<Content> {
    const content = await this.at(commit, path);
    if (content.mode || !(await this.entryAt(origin, path))) return content;
    const differences = await this.differences(origin, commit);
    const to = differences.find(({ from }) => from?.path === path)?.to;
    return to ? this.of(to.path, to) : content;
  }

  async of(path: string, entry: TreeEntry | undefined): Promise<Content> {
    if (!entry) return NO_FILE;
    const { mode, oid } = entry;
    if (mode === LINK_MODE || mode === SUBMODULE_MODE) return { path, mode, lines: [WHOLE + oid] };
    return { path, mode, lines: await this.once(`lines ${oid}`, () => this.readLines(oid)) };
  }

  ofBytes(path: string, mode: string, bytes: Buffer): Content {
    const isText = mode !== LINK_MODE && hasLines(bytes);
    return {
      path,
      mode,
      lines: isText ? toLines(bytes) : [WHOLE + this.writer.add('blob', bytes)],
    };
  }

  entryOf(content: Content): TreeEntry | undefined {
    const { mode, lines } = content;
    if (mode === undefined) return undefined;
    const oid = isWhole(content) ? lines[0]?.slice(WHOLE.length) : undefined;
    return { mode, oid: oid ?? this.writer.add('blob', toBytes(lines)) };
  }

  /** Undefined when they are more than `maxBytes`. */
  async bytesOf(content: Content, maxBytes: number): Promise<Buffer | undefined> {
    if (!isWhole(content)) return toBytes(content.lines);
    const { mode, oid } = this.entryOf(content) as TreeEntry;
    if (mode === SUBMODULE_MODE) return undefined;
    return this.reader.blob(oid, maxBytes);
  }

  differences(before: string, after: string, findsRenames = true): Promise<TreeDifference[]> {
    return this.once(`differences ${before} ${after} ${findsRenames}`, () =>
      compareTrees(this.repo, before, after, { findsRenames }).then(requireUtf8Names),
    );
  }

  async deltas(before: string, after: string): Promise<Delta[]> {
    const read = (side: TreeDifference['from']) => this.of(side?.path ?? '', side);
    const deltas = (await this.differences(before, after)).map(async ({ from, to }) => {
      return { from: await read(from), to: await read(to) };
    });
    return Promise.all(deltas);
  }

  /** Objects never change, and branches that share a base ask the same about them. */
  private once<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const answer = (this.answers.get(question) as Promise<Answer> | undefined) ?? ask();
    this.answers.set(question, answer);
    return answer;
  }

  private async readLines(oid: string): Promise<readonly string[]> {
    const bytes = await this.reader.blob(oid, JOURNAL_LIMITS.fileBytes);
    return bytes && hasLines(bytes) ? toLines(bytes) : [WHOLE + oid];
  }
}

/** Another name reaches us altered, and its file would be written under the wrong one. */
function requireUtf8Names(differences: TreeDifference[]): TreeDifference[] {
  const paths = differences.flatMap(({ from, to }) => [from?.path, to?.path]);
  const altered = paths.find((path) => path?.includes('\ufffd'));
  if (altered === undefined) return differences;
  const message = `Nothing was changed: the name ${mention(altered)} is not UTF-8. Use git for this.`;
  throw new PairError('refused', message);
}
