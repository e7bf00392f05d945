import { fileHistories } from '../journal/histories';
import type { Journal } from '../journal/journal';
import { nameDependencies } from './name-use';
import { type Dependency, dependenciesOf, dependenciesOn } from './obstacles';
import { type Part, partOf, pathsOf, remainderOf } from './parts';

/** What the parts depend on. Names are looked at only once the text comes apart. */
export async function dependenciesIn(
  journal: Journal,
  parts: Part[],
  anyway?: boolean,
): Promise<Dependency[]> {
  const byText = parts.flatMap((part) => (part.obstacle ? dependenciesOf(part) : tangledIn(part)));
  return byText.length > 0 || anyway ? byText : nameDependencies(journal, parts);
}

function tangledIn(part: Part): Dependency[] {
  return dependenciesOn(part, remainderOf(part).tangled, { kind: 'text' });
}

/** Widens the parts by each change that they depend on and that is allowed in. */
export async function withAllowed(
  journal: Journal,
  own: Part[],
  { anyway, isAllowed }: { anyway?: boolean; isAllowed(dependency: Dependency): boolean },
) {
  let parts = own;
  const allowed: Dependency[] = [];
  for (;;) {
    const dependencies = await dependenciesIn(journal, parts, anyway);
    const granted = dependencies.filter(
      (each) =>
        isAllowed(each) &&
        !allowed.some(({ author, path }) => author === each.author && path === each.path),
    );
    if (granted.length === 0) return { parts, allowed, dependencies };
    allowed.push(...granted);
    parts = granted.reduce((soFar, each) => widened(journal, soFar, each), parts);
  }
}

function widened(journal: Journal, parts: Part[], { author, path }: Dependency): Part[] {
  const old = parts.find((part) => pathsOf(part).includes(path));
  const summary = journal.summary(path);
  const file = old ?? (summary && fileHistories(journal, [summary])[0]);
  if (!file) return parts;
  const wider = partOf(
    file,
    (mark) => mark.author === author || (old?.isSelected(mark) ?? false),
    'commit',
  );
  return [...parts.filter((part) => part !== old), wider];
}
