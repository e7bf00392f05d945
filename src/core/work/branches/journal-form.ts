import { idOf } from '../../base/ids';
import { LINK_MODE } from '../../base/modes';
import { checkedOut } from '../../git/attributes';
import type { TreeEntry } from '../../git/objects';
import type { FileHistory } from '../../journal/histories';
import type { Journal } from '../../journal/journal';
import { JOURNAL_LIMITS, type JournalEntry } from '../../journal/records';
import { baseToken, hasLines } from '../../journal/versions';
import { contentAfter, type History } from '../../ownership/changes';
import { toBytes, toLines } from '../../ownership/lines';
import type { Content } from '../../ownership/sheet';
import { storeContents } from '../shared-index';
import { type Contents, formOf, isWhole, NO_FILE } from './contents';

/**
 * Converts between contents as git stores them and as the journal does. The two agree on plain text.
 * The journal has a filtered file as it is checked out, and takes a generated one whole.
 */
export class JournalForm {
  /** What the journal needs for the contents that were converted for it. */
  readonly objects = new Map<string, Buffer>();
  private readonly journal: Journal;
  private readonly contents: Contents;
  /** The journal's own name for each whole file that came from it. */
  private readonly tokens = new Map<string, string>();

  constructor(journal: Journal, contents: Contents) {
    this.journal = journal;
    this.contents = contents;
  }

  async forGit({ entries, history }: FileHistory, content: Content): Promise<Content> {
    const { mode, lines } = content;
    if (mode === undefined) return NO_FILE;
    const named = entries.find(({ path }) => path === content.path) ?? (entries[0] as JournalEntry);
    const entry = { ...named, isWhole: history.form.isWhole };
    const { path, basis } = entry;
    const isFiltered = basis.form === 'filtered' && mode !== LINK_MODE;
    if (!entry.isWhole && !isFiltered) return { path, mode, lines };

    const [token = ''] = lines;
    const isBase = entry.isWhole && token === baseToken(basis);
    const bytes = isFiltered || isBase ? undefined : this.journal.object(token);
    const stored = async () => (await storeContents(this.journal, [{ entry, content }])).get(path);
    const converted = bytes
      ? this.contents.ofBytes(path, mode, bytes)
      : await this.contents.of(path, await stored());
    if (entry.isWhole) this.tokens.set(keyOf(converted), token);
    return converted;
  }

  async historyForGit(file: FileHistory): Promise<History> {
    const history = await mapContents(file.history, (content) => this.forGit(file, content));
    return withForm(history);
  }

  /** `entry` says how the journal takes the file. */
  async historyForJournal(history: History, { basis }: JournalEntry): Promise<History> {
    const isFiltered = basis.form === 'filtered';
    const ends = [history.base, contentAfter(history)].filter(({ mode }) => mode);
    const lacksLines = async (content: Content) => {
      if (!isFiltered || content.mode === LINK_MODE) return isWhole(content);
      const bytes = await this.bytesOf(content, true);
      return !bytes || !hasLines(bytes);
    };
    const isTakenWhole =
      Boolean(basis.isGenerated || (isFiltered && basis.hasNoLines)) ||
      (await Promise.all(ends.map(lacksLines))).includes(true);

    const converted = await mapContents(history, async (content) => {
      if (!content.mode || (!isTakenWhole && !isFiltered)) return content;
      if (isTakenWhole) return { ...content, lines: [await this.tokenOf(content, isFiltered)] };
      return { ...content, lines: toLines(await this.bytesOf(content, true)) };
    });
    return { ...converted, form: { ...history.form, isWhole: isTakenWhole } };
  }

  /** The file as it is checked out. Undefined when that is more than `maxBytes`. */
  async bytesOf(
    content: Content,
    isFiltered: boolean,
    maxBytes: number = JOURNAL_LIMITS.fileBytes,
  ) {
    if (!isFiltered || content.mode === LINK_MODE) return this.contents.bytesOf(content, maxBytes);
    const { oid } = this.contents.entryOf(content) as TreeEntry;
    await this.contents.writer.store();
    return checkedOut(this.journal.repo, content.path as string, oid, maxBytes);
  }

  private async tokenOf(content: Content, isFiltered: boolean): Promise<string> {
    const known = this.tokens.get(keyOf(content));
    const bytes = known ? undefined : await this.bytesOf(content, isFiltered);
    if (bytes) this.objects.set(idOf(bytes), bytes);
    return known ?? (bytes ? idOf(bytes) : keyOf(content));
  }
}

function keyOf({ path, lines }: Content): string {
  return idOf(Buffer.concat([Buffer.from(`${path}\0`), toBytes(lines)]));
}

/** The history with the form that its contents call for. */
export function withForm({ base, revisions }: Omit<History, 'form'>): History {
  return { base, revisions, form: formOf([base, ...revisions.map(({ content }) => content)]) };
}

async function mapContents(history: History, convert: (content: Content) => Promise<Content>) {
  const base = await convert(history.base);
  const revisions = [];
  for (const { mark, content } of history.revisions) {
    revisions.push({ mark, content: await convert(content) });
  }
  return { ...history, base, revisions };
}
