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
  const named = (content: Content, path: string) => (content.mode ? { path, ...content } : content);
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
  const at = (name: string, some: History['revisions']) =>
    some.map(({ mark, content }) => ({ mark, content: contentAt(content, name) }));
  const arrival = revisions.findIndex(({ content }) => content.path === path);
  const [renaming, from] = [revisions[arrival], contentAfter(history, arrival).path];
  const sheetOf = (name: string, some = revisions) =>
    sheetOfHistory({ form, base: contentAt(base, name), revisions: at(name, some) });
  if (!renaming || from === undefined || from === path) return sheetOf(path);
  const carried = renamed(sheetOf(from, revisions.slice(0, arrival)), renaming.mark);
  return withRevisions(carried, at(path, revisions.slice(arrival)));
}

/** The sheet of a file's new name. The changes stay under the old one, and the lines keep their authors. */
export function renamed(sheet: Sheet, mark: Mark): Sheet {
  const created = revise(cleanSheet(NO_FILE, sheet), { mark, content: contentOf(sheet) }).sheet;
  const carried = sheet.slots.flatMap(({ base, layers }): Slot[] => {
    if (layers.length === 0) return [{ layers: [{ text: base, mark, words: [] }] }];
    return layers.at(-1)?.text === undefined ? [] : [{ layers }];
  });
  return { ...created, slots: carried };
}
