import { toPairError } from '../base/errors';
import type { Scope } from '../base/repo';
import { redactSecrets } from '../base/secrets';
import { readJournal } from '../journal/journal';
import type { RecordedChange } from '../journal/records';
import { announceLosses } from '../recording/losses';
import type { EventDraft } from '../state/board/event';
import { type Caller, PAIR_ITSELF } from '../state/model/participant';
import type { Draft } from '../state/model/state';
import { nameOf } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { publishTouches } from '../state/participants/touches';
import { updateState } from '../state/update';

const MOST_REFS = 100;

/**
 * Posts what a command did, and tells those whose lines its `changes` replaced. That is done already, so a board that cannot be written is only a
 * warning.
 */
export async function announce(
  scope: Scope,
  caller: Caller,
  event: Omit<EventDraft, 'agent'>,
  changes: readonly RecordedChange[] = [],
  tell?: (draft: Draft) => void,
) {
  try {
    const text = await redactSecrets(event.text);
    const summaries = readJournal(scope.repo).summaries();
    await updateState({ ...scope, signal: undefined }, (draft) => {
      const agent = nameOf(draft, caller) === undefined ? PAIR_ITSELF : join(draft, caller).name;
      publishTouches(draft, summaries);
      draft.post({ ...event, text, agent, refs: event.refs?.slice(0, MOST_REFS) });
      announceLosses(draft, changes);
      tell?.(draft);
    });
  } catch (error) {
    scope.warn(`The board was not told. ${toPairError(error).message}`);
  }
}
