import { mention, someOf } from '../../base/format';
import { coveredBy } from '../../base/overlap';
import { readJournal } from '../../journal/journal';
import { PAIR_ITSELF, PERSON } from '../../state/model/participant';
import type { Draft } from '../../state/model/state';
import { peersOf } from '../../state/participants/presence';

const MOST_REFS = 100;

export function tell(draft: Draft, to: string, text: string, refs?: string[]): void {
  draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs, to });
}

/** Tells each other agent which of the files that it has changed or claimed were written. */
export function tellOfFiles(
  draft: Draft,
  { actor, lead, paths }: { actor: string; lead: string; paths: string[] },
): void {
  const journal = paths.length > 0 ? readJournal(draft.repo) : undefined;
  for (const { name } of journal ? peersOf(draft, actor) : []) {
    const claimed = draft.claims
      .filter(({ agent }) => agent === name)
      .flatMap((claim) => claim.paths);
    const isClaimed = coveredBy(draft.repo, claimed);
    const hasChanged = (path: string) =>
      journal?.summary(path)?.turns.some(({ author }) => author === name);
    const own = paths.filter((path) => isClaimed(path) || hasChanged(path));
    const text = `${lead}, which changed ${someOf(own)}. Your lines are kept. Read those files again before you edit them.`;
    if (own.length > 0) tell(draft, name, text, own.slice(0, MOST_REFS));
  }
}

export function tellOfBranch(draft: Draft, member: string, branch: string): void {
  if (member === PERSON) return;
  tell(
    draft,
    member,
    `From now on, pair commit sends your commits to ${mention(branch)}. The person chose that.`,
  );
}
