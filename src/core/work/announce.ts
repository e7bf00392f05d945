import type { EventDraft } from '../board/event';
import { toPairError } from '../errors';
import { readJournal } from '../journal/journal';
import { nameOf } from '../participants/identify';
import { join } from '../participants/join';
import { type Caller, PAIR_ITSELF } from '../participants/participant';
import { publishTouches } from '../participants/touches';
import type { Scope } from '../scope';
import { updateState } from '../state/update';

const MOST_REFS = 100;

/** Posts what was done. The deed stands even if the board cannot be written. */
export async function announce(scope: Scope, caller: Caller, event: Omit<EventDraft, 'agent'>) {
  try {
    const summaries = readJournal(scope.repo).summaries();
    await updateState({ ...scope, signal: undefined }, (draft) => {
      const agent = nameOf(draft, caller) === undefined ? PAIR_ITSELF : join(draft, caller).name;
      publishTouches(draft, summaries);
      draft.post({ ...event, agent, refs: event.refs?.slice(0, MOST_REFS) });
    });
  } catch (error) {
    scope.warn(`The board was not told. ${toPairError(error).message}`);
  }
}
