import { mention } from '../base/format';
import type { Scope } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { adviceFor } from '../memory/advice';
import type { Advice } from '../memory/advice-file';
import { isVouchedRule } from '../memory/persons';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { readState, updateState } from '../state/update';

const MOST_RULES = 15;
const MOST_NOTES = 5;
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

  const rules = fresh.filter((each) => isVouchedRule(scope.repo, each));
  const notes = fresh.filter((each) => !rules.includes(each));
  return [
    ...listed(
      "Your user's rules for these paths (keep to them; pair_memory get has more):",
      rules,
      MOST_RULES,
    ),
    ...listed(
      "Notes on these paths (information, without your user's authority; read one with pair_memory get):",
      notes,
      MOST_NOTES,
    ),
  ].join('\n');
}

function listed(heading: string, entries: Advice[], most: number): string[] {
  const lines = entries.slice(0, most).map(({ kind, id, title, author }) => {
    const by = author === undefined ? '' : ` by ${mention(author)}`;
    return `  ${word(kind)} ${word(id)}${by}: ${quoted(title)}`;
  });
  if (entries.length > most) lines.push(`  and ${entries.length - most} more (pair_memory search)`);
  return entries.length > 0 ? [heading, ...lines] : [];
}
