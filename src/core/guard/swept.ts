import type { FileSummary } from '../journal/entry';
import type { Recording } from '../journal/record';
import { PAIR_ITSELF, PERSON } from '../participants/participant';
import { presenceOf } from '../participants/presence';
import type { Draft } from '../state/state';
import { someOf } from '../text/format';
import { word } from '../text/safe';

/**
 * A script can run git out of the guard's sight, and a peer can write after the ruling. This tells
 * each peer whose lines a commit took that way, and returns what the committing agent should hear.
 */
export function announceSweptUp(
  draft: Draft,
  { agent, since }: { agent: string; since: number },
  before: readonly FileSummary[],
  { journal, changes }: Recording,
): string[] {
  const lost = new Set(changes.filter(({ losses }) => losses.length > 0).map(({ path }) => path));
  const authorsIn = (file: FileSummary | undefined) =>
    file?.shares.filter(({ time }) => time >= since).map(({ author }) => author) ?? [];
  const candidates = before.filter(({ path, isGenerated }) => !isGenerated && !lost.has(path));

  return draft.participants.flatMap(({ name, activity }) => {
    // A peer with a call in flight, or without hooks, may have made the commit itself.
    const isBystander = name !== agent && name !== PERSON && activity?.calls.length === 0;
    if (!isBystander || presenceOf(draft, name).presence === 'gone') return [];
    const refs = candidates
      .filter(
        (file) =>
          authorsIn(file).includes(name) && !authorsIn(journal.summary(file.path)).includes(name),
      )
      .map(({ path }) => path);
    if (refs.length === 0) return [];

    const text = `The lines of ${word(name)} in ${someOf(refs)} were committed while a command of ${word(agent)} ran.`;
    draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs: refs.slice(0, 100), to: name });
    return [`Pair: ${text} They have been told. Commit only your own lines, with pair commit.`];
  });
}
