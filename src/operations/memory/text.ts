import type { EntryLabel, Reference } from '../../core/memory/read';
import { mention, someOf } from '../../core/text/format';
import { quoted } from '../../core/text/safe';

export function named({ id, title }: Reference): string {
  return `${id} ${quoted(title)}`;
}

export function headline(entry: EntryLabel): string {
  const author = entry.author === undefined ? '' : ` by ${mention(entry.author)}`;
  const paths = entry.paths.length === 0 ? '' : `, on ${someOf(entry.paths, 3)}`;
  return `${named(entry)} (${entry.kind}${author}${paths})`;
}
