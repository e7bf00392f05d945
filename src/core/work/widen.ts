import { readBranches, stackWith } from '../journal/branches';
import { fileHistories } from '../journal/histories';
import type { Journal } from '../journal/journal';
import type { Mark } from '../ownership/sheet';
import { nameDependencies } from './name-use';
import { type Dependency, dependenciesOf, dependenciesOn } from './obstacles';
import { type Part, partOnto, pathsOf, remainderOf } from './parts';

type Onto = readonly string[] | undefined;

/** What the parts depend on. Names are looked at only once the text comes apart. */
export async function dependenciesIn(
  journal: Journal,
  parts: Part[],
  anyway?: boolean,
  onto?: Onto,
): Promise<Dependency[]> {
  const byText = parts.flatMap((part) => (part.obstacle ? dependenciesOf(part) : tangledIn(part)));
  return byText.length > 0 || anyway ? byText : nameDependencies(journal, parts, onto);
}

function tangledIn(part: Part): Dependency[] {
  return dependenciesOn(part, remainderOf(part).tangled, { kind: 'text' });
}

interface Widening {
  anyway?: boolean;
  onto?: Onto;
  isAllowed(dependency: Dependency): boolean;
}

/**
 * Widens the parts by each change that they depend on and that is allowed in. Where they go to a
 * branch, that is stacked on the branches that they depend on.
 */
export async function withAllowed(journal: Journal, own: Part[], options: Widening) {
  let [parts, onto] = [own, options.onto];
  const allowed: Dependency[] = [];
  for (;;) {
    const dependencies = await dependenciesIn(journal, parts, options.anyway, onto);
    const needed = dependencies.flatMap(({ branch }) => branch ?? []);
    const stack = onto && needed.length > 0 && stackWith(readBranches(journal.repo), onto, needed);
    if (stack && stack.length > (onto?.length ?? 0)) {
      onto = stack;
      parts = parts.map((part) => partOnto(part, part.isSelected, stack));
      continue;
    }
    const granted = dependencies.filter(
      (each) =>
        each.branch === undefined &&
        options.isAllowed(each) &&
        !allowed.some(({ author, path }) => author === each.author && path === each.path),
    );
    if (granted.length === 0) return { parts, allowed, dependencies, onto };
    allowed.push(...granted);
    for (const each of granted) parts = widened(journal, parts, each, onto);
  }
}

function widened(journal: Journal, parts: Part[], { author, path }: Dependency, onto: Onto) {
  const old = parts.find((part) => pathsOf(part).includes(path));
  const summary = journal.summary(path);
  const file = old ?? (summary && fileHistories(journal, [summary])[0]);
  if (!file) return parts;
  const isSelected = (mark: Mark) =>
    (mark.author === author && mark.branch === undefined) || (old?.isSelected(mark) ?? false);
  return [...parts.filter((part) => part !== old), partOnto(file, isSelected, onto)];
}
