import type { Scope } from '../../scope';
import { readNote } from '../../store/notes';
import { type Entry, fileOf } from '../catalog';
import { splitNote } from '../front-matter';
import { vectorsFor } from '../indexing';
import { MEMORY_LIMITS } from '../limits';
import { openMemory } from '../open';
import { type EntryLabel, labelOf } from '../read';
import { readQuery } from './query';
import { rank, type Selection } from './rank';
import { snippetOf } from './snippet';

export interface Hit extends EntryLabel {
  snippet: string;
  /** Comparable only among the hits of one search. */
  score: number;
}

export interface SearchOptions extends Selection {
  /** The last word may be unfinished. */
  isTyping?: boolean;
}

export async function searchMemory(
  scope: Scope,
  text: string,
  options: SearchOptions,
): Promise<Hit[]> {
  const memory = await openMemory(scope);
  const { catalog } = memory;
  const query = readQuery(catalog, text, options.isTyping ?? false);
  if (query.length === 0) return [];

  const terms = query.flatMap((word) =>
    Array.from(word.keys(), (term) => catalog.table.vocabulary[term] ?? ''),
  );
  return rank(catalog, await vectorsFor(memory), query, options).map(({ entry, score }) => ({
    ...labelOf(entry),
    snippet: snippetOf(bodyOf(entry), entry.title, terms),
    score: Number(score.toFixed(3)),
  }));
}

function bodyOf(entry: Entry): string {
  try {
    return splitNote(readNote(fileOf(entry), MEMORY_LIMITS.entryBytes)).body;
  } catch {
    // It changed in this very moment. The hit stands without a snippet.
    return '';
  }
}
