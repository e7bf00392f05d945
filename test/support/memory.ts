import { searchMemory } from '../../src/core/memory/search';
import { addEntry } from '../../src/core/memory/write';
import { scopeOf, scratchRepo } from './fixtures';

export const PRIVATE = '.git/pair/memory';
export const CACHE = '.git/pair/memory-cache';

/** A scratch repository with these files in its private memory. */
export function memoryRepo(files = {}) {
  const scratch = scratchRepo(null);
  const scope = scopeOf(scratch);
  const put = (notes) => {
    for (const [name, text] of Object.entries(notes))
      scratch.write({ [`${PRIVATE}/${name}`]: text });
  };
  put(files);
  return {
    scratch,
    scope,
    put,
    add: (title, text = '', rest = {}) =>
      addEntry(scope, { title, text, kind: 'lesson', paths: [], ...rest }),
    async titles(query, options = {}) {
      const hits = await searchMemory(scope, query, { limit: 10, ...options });
      return hits.map(({ title }) => title);
    },
  };
}
