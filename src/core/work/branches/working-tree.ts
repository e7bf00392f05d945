import { fileHistories } from '../../journal/histories';
import type { Journal } from '../../journal/journal';
import type { JournalEntry } from '../../journal/records';
import { contentAfter, type History, type Revision } from '../../ownership/changes';
import { type Content, isSameContent, type Mark, type MarkTest } from '../../ownership/sheet';
import { firstHistory, secondHistory, split } from '../../ownership/split';
import { applied, type Contents, isSameButForOrder } from './contents';
import type { Clash } from './draft';
import { JournalForm, withForm } from './journal-form';

/** One working file, under each name that it has or had. */
export interface OpenFile {
  paths: Set<string>;
  /** What the working tree has now. */
  original: Content;
  history: History;
  isChanged?: boolean;
}

/** A change in the working tree that does not merge with what is to lie under it. */
export interface ChangeClash extends Clash {
  mark: Mark;
}

type Remark = (mark: Mark) => Mark;

/** Everyone's changes as they are to be. Nothing is written from here. */
export class WorkingTree {
  readonly journal: Journal;
  readonly form: JournalForm;
  /** The commit that HEAD is to be at. */
  head: string;
  readonly files = new Map<string, OpenFile>();
  /** For the files that are not open, of which only the marks change. */
  readonly remarks = new Map<string, Remark>();
  private readonly contents: Contents;

  constructor(journal: Journal, contents: Contents, head: string) {
    this.journal = journal;
    this.contents = contents;
    this.form = new JournalForm(journal, contents);
    this.head = head;
  }

  /** Reads the changed files among these. */
  async open(paths: Iterable<string>): Promise<OpenFile[]> {
    const wanted = [...paths];
    const closed = wanted.filter((path) => !this.files.has(path));
    const summaries = closed.flatMap((path) => this.journal.summary(path) ?? []);
    for (const file of fileHistories(this.journal, summaries, { joinsAll: true })) {
      const history = await this.form.historyForGit(file);
      const opened = this.add(file.entries, history);
      const remark = file.entries.map(({ path }) => this.remarks.get(path)).find(Boolean);
      for (const { path } of file.entries) this.remarks.delete(path);
      if (remark) remarkIn(opened, remark);
    }
    return [...new Set(wanted.flatMap((path) => this.files.get(path) ?? []))];
  }

  /** The file at the path, whether or not anyone has changed it. */
  async fileAt(path: string): Promise<OpenFile> {
    const [changed] = await this.open([path]);
    if (changed) return changed;
    const original = await this.contents.at(this.journal.header.head ?? '', path);
    const base = await this.contents.at(this.head, path);
    return Object.assign(this.add([{ path }], withForm({ base, revisions: [] })), { original });
  }

  /** The paths of the files that have such a change. */
  pathsWith(test: MarkTest): string[] {
    const closed = this.journal.summaries().filter(({ path, turns }) => {
      const remark = this.remarks.get(path) ?? ((mark) => mark);
      return !this.files.has(path) && turns.some((share) => test(remark(share)));
    });
    const open = [...this.files].filter(([, { history }]) =>
      history.revisions.some(({ mark }) => test(mark)),
    );
    return [...closed.map(({ path }) => path), ...open.map(([path]) => path)];
  }

  /** Changes the marks that pass the test, in these files or in all. */
  remark(test: MarkTest, replace: Remark, paths = this.pathsWith(test)): void {
    const remark: Remark = (mark) => (test(mark) ? replace(mark) : mark);
    for (const path of paths) {
      const [file, earlier] = [this.files.get(path), this.remarks.get(path)];
      if (file) remarkIn(file, remark);
      else this.remarks.set(path, earlier ? (mark) => remark(earlier(mark)) : remark);
    }
  }

  set(file: OpenFile, history: Omit<History, 'form'>): void {
    Object.assign(file, { history: withForm(history), isChanged: true });
    for (const { path } of [history.base, ...history.revisions.map(({ content }) => content)]) {
      if (path !== undefined) file.paths.add(path);
      if (path !== undefined && !this.files.has(path)) this.files.set(path, file);
    }
  }

  private add(entries: Pick<JournalEntry, 'path'>[], history: History): OpenFile {
    const paths = new Set(entries.map(({ path }) => path));
    const file = { paths, history, original: contentAfter(history) };
    for (const path of paths) this.files.set(path, file);
    return file;
  }
}

function remarkIn(file: OpenFile, remark: Remark): void {
  const revisions = file.history.revisions.map((each) => ({ ...each, mark: remark(each.mark) }));
  Object.assign(file, { history: { ...file.history, revisions }, isChanged: true });
}

/** The history in two: the changes that pass the test, and on top of them all others. */
export function inTwo(
  history: History,
  isBelow: MarkTest,
): { below: History; above: History; isTangled?: boolean } {
  const { content, obstacle } = split(history, isBelow);
  if (obstacle) return { below: { ...history, revisions: [] }, above: history, isTangled: true };
  return {
    below: firstHistory(history, isBelow, content),
    above: secondHistory(history, isBelow, content),
  };
}

/** The same changes, made on other content. Where one conflicts, its own lines stay. */
export function madeOn(history: History, base: Content) {
  const inSteps = remade(history, base, applied);
  const atOnce = (to: Content) => applied({ from: history.base, to }, base);
  const last = atOnce(contentAfter(history));
  if (last.conflictLine !== undefined) return inSteps;
  // Only in steps is each change sure to stay its own, and not to move the lines of an earlier one.
  const reached = inSteps.revisions.at(-1)?.content ?? base;
  if (inSteps.clashes.length === 0 && isSameButForOrder(reached, last.content)) return inSteps;
  // A change that conflicts is no matter if a later one has set that right.
  return { revisions: remade(history, base, ({ to }) => atOnce(to)).revisions, clashes: [] };
}

/** The changes but for those that `base` has already, made on that. */
export function restMadeOn(history: History, isInBase: MarkTest, base: Content) {
  const { above, isTangled } = inTwo(history, isInBase);
  return isTangled ? remade(history, base, applied, isInBase) : madeOn(above, base);
}

function remade(history: History, base: Content, merge: typeof applied, isLeftOut?: MarkTest) {
  const revisions: Revision[] = [];
  const clashes: ChangeClash[] = [];
  for (const [at, { mark, content: to }] of history.revisions.entries()) {
    if (isLeftOut?.(mark)) continue;
    const [from, soFar] = [contentAfter(history, at), revisions.at(-1)?.content ?? base];
    const { content, conflictLine: line } = merge({ from, to }, soFar);
    if (line !== undefined) clashes.push({ mark, line, path: to.path ?? from.path ?? '' });
    if (!isSameContent(soFar, content)) revisions.push({ mark, content });
  }
  return { revisions, clashes };
}
