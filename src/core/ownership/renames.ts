import { contentAfter, type History } from './changes';
import { revise, sheetOfHistory, withRevisions } from './revise';
import { type Content, cleanSheet, contentOf, type Mark, type Sheet, type Slot } from './sheet';
import { besides } from './words';

// Git and the journal see a rename as one file deleted and another created. Joined, the two have
// one history in which the name is part of the content, and merges as the mode does.

const NO_FILE: Content = { lines: [] };

/** From 0 to 1: how much of the deleted file the same author then wrote into the created one. */
export function likeness(deleted: History, created: History): number {
  const [deletion, creation] = [deleted.revisions.at(-1), created.revisions[0]];
  const isSameForm = deleted.form.isWhole === created.form.isWhole;
  if (!creation || !isSameForm || deletion?.mark.author !== creation.mark.author) return 0;
  const old = contentAfter(deleted, deleted.revisions.length - 1).lines;
  const now = creation.content.lines;
  return (old.length - besides(old, now).length) / Math.max(old.length, now.length, 1);
}

export function joinedHistory(
  from: string,
  deleted: History,
  to: string,
  created: History,
): History {
  const named = (content: Content, path: string) => (content.mode ? { ...content, path } : content);
  const under = (path: string, revisions: History['revisions']) =>
    revisions.map(({ mark, content }) => ({ mark, content: named(content, path) }));
  return {
    form: created.form,
    base: named(deleted.base, from),
    revisions: [...under(from, deleted.revisions.slice(0, -1)), ...under(to, created.revisions)],
  };
}

/** What lies at `path` when the file, which may have been renamed, has this content. */
export function contentAt({ mode, lines, path: name }: Content, path: string): Content {
  return name === undefined || name === path ? { mode, lines } : NO_FILE;
}

/** The sheet of one of the names in a history. */
export function sheetAt(history: History, path: string): Sheet {
  const { form, base, revisions } = history;
  const at = (name: string, some = revisions) =>
    some.map(({ mark, content }) => ({ mark, content: contentAt(content, name) }));
  const arrival = revisions.findIndex(({ content }) => content.path === path);
  const renaming = revisions[arrival];
  if (base.path === undefined || base.path === path || !renaming) {
    return sheetOfHistory({ form, base: contentAt(base, path), revisions: at(path) });
  }
  const earlier = at(base.path, revisions.slice(0, arrival));
  const old = sheetOfHistory({ form, base: contentAt(base, base.path), revisions: earlier });
  return withRevisions(renamed(old, renaming.mark), at(path, revisions.slice(arrival)));
}

/**
 * The sheet of a file's new name, in which the changed lines keep their authors. A file that HEAD
 * never had takes its changes along. Any other leaves them under the old name.
 */
export function renamed(sheet: Sheet, mark: Mark): Sheet {
  if (sheet.mode.base === undefined) return sheet;
  const created = revise(cleanSheet(NO_FILE, sheet), { mark, content: contentOf(sheet) }).sheet;
  const carried = sheet.slots.flatMap(({ base, layers }): Slot[] => {
    if (layers.length === 0) return [{ layers: [{ text: base, mark }] }];
    return layers.at(-1)?.text === undefined ? [] : [{ layers }];
  });
  return { ...created, slots: carried };
}
