import { type Content, isSameContent } from '../../ownership/sheet';
import { applied, type Contents, type Delta, NO_FILE } from './contents';

/** A place where two changes do not merge. */
export interface Clash {
  path: string;
  line?: number;
}

/** A commit's files with some changed, in memory. */
export class Draft {
  readonly commit: string;
  readonly changes = new Map<string, Content>();
  readonly clashes: Clash[] = [];
  private readonly contents: Contents;

  constructor(contents: Contents, commit: string) {
    this.contents = contents;
    this.commit = commit;
  }

  /** The commit `onto`, with what happened between `base` and `tip`. */
  static async of(contents: Contents, { base, tip }: { base: string; tip: string }, onto: string) {
    if (base === onto) return new Draft(contents, tip);
    return new Draft(contents, onto).apply(await contents.deltas(base, tip), base);
  }

  at(path: string): Content | Promise<Content> {
    return this.changes.get(path) ?? this.contents.at(this.commit, path);
  }

  /** Makes the changes here. `origin` is a commit that has their files under the same names. */
  async apply(deltas: readonly Delta[], origin: string): Promise<this> {
    for (const delta of deltas) {
      const path = delta.from.path ?? delta.to.path;
      if (path === undefined) continue;
      const mayBeRenamed = delta.from.mode && !this.changes.has(path);
      const old = await (mayBeRenamed
        ? this.contents.following(origin, this.commit, path)
        : this.at(path));
      const { content, conflictLine } = applied(delta, old);
      if (conflictLine !== undefined)
        this.clashes.push({ path: content.path ?? path, line: conflictLine });
      if (!isSameContent(old, content)) await this.replace(old, content);
    }
    return this;
  }

  tree(): Promise<string> {
    const { contents } = this;
    const entries = [...this.changes].map(
      ([path, each]) => [path, contents.entryOf(each)] as const,
    );
    return contents.writer.tree(this.commit, new Map(entries));
  }

  private async replace(old: Content, content: Content): Promise<void> {
    const { path } = content;
    const other = path !== undefined && path !== old.path ? await this.at(path) : NO_FILE;
    if (other.mode && !isSameContent(other, content)) this.clashes.push({ path: path as string });
    if (old.path !== undefined) this.changes.set(old.path, NO_FILE);
    if (path !== undefined) this.changes.set(path, content);
  }
}
