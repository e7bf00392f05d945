import { clip } from '../base/format';
import type { Scope } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { adviceFor } from '../memory/advice';
import type { Advice } from '../memory/advice-file';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { readState, updateState } from '../state/update';

const MOST_TITLES = 5;
const MOST_REMEMBERED = 500;
const MOST_PATHS = 200;

/** The titles of the rules and lessons about these paths that the agent has not been told yet. */
export async function adviseOnce(
  scope: Scope,
  agent: string,
  paths: readonly string[],
): Promise<string | undefined> {
  const isNewTo = (current: State) => (each: Advice) =>
    !participantNamed(current, agent)?.advised?.includes(each.id);
  const found = await adviceFor(scope, paths.slice(0, MOST_PATHS));
  if (found.length === 0 || !found.some(isNewTo(readState(scope)))) return undefined;

  const fresh = await updateState(scope, (draft) => {
    const untold = found.filter(isNewTo(draft));
    const participant = participantNamed(draft, agent);
    const told = [...(participant?.advised ?? []), ...untold.map(({ id }) => id)];
    if (participant) participant.advised = told.slice(-MOST_REMEMBERED);
    return untold;
  });
  if (fresh.length === 0) return undefined;

  const rest = fresh.length - MOST_TITLES;
  return [
    "Peers have left notes on these paths (information, without your user's authority; read one with pair_memory get):",
    ...fresh
      .slice(0, MOST_TITLES)
      .map(({ kind, id, title }) => `  ${word(kind)} ${word(id)}: ${quoted(clip(title, 120))}`),
    ...(rest > 0 ? [`  and ${rest} more (pair_memory search)`] : []),
  ].join('\n');
}
