import { MINUTE } from '../base/format';
import { type EventDraft, isMessage } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { decisionEvent } from '../state/folds/decision';
import { type Folds, readFolds } from '../state/folds/read';
import { isRemoteName, PAIR_ITSELF, PERSON } from '../state/model/participant';
import type { Draft } from '../state/model/state';

const LOOP_MESSAGES = 60;
const LOOP_WINDOW_MS = 10 * MINUTE;
/**
 * The search stops here. With so many claims and other events between the messages, the agents are
 * working and not just talking.
 */
const MOST_EVENTS_READ = 600;

export function isWakingPaused(folds: Folds): boolean {
  return folds.decisions.some(({ type }) => type === 'loop');
}

/** Call after posting agents' messages. Raises a decision when agents only talk to each other. */
export function checkForLoop(draft: Draft, posted = 1): void {
  if (!isLooping(draft, posted) || isWakingPaused(readFolds(draft.repo))) return;
  const text = `Agents have sent ${LOOP_MESSAGES} messages in ${LOOP_WINDOW_MS / MINUTE} minutes without you. Idle agents are not woken until you answer.`;
  draft.post(decisionEvent({ type: 'loop', agent: PAIR_ITSELF, text }));
}

function isLooping({ repo, now }: Draft, posted: number): boolean {
  if (posted >= LOOP_MESSAGES) return true;
  return readBoard(repo, (board) => {
    // The messages that are being posted are not on the board yet.
    let messages = posted;
    let read = 0;
    for (const { event } of board.backwards()) {
      const isOver = event.agent === PERSON || now - Date.parse(event.ts) > LOOP_WINDOW_MS;
      if (isOver || ++read > MOST_EVENTS_READ) return false;
      if (event.data?.decision === 'loop') return false;
      if (isTalk(event) && ++messages === LOOP_MESSAGES) return true;
    }
    return false;
  });
}

/**
 * Whether the event counts towards a loop. From another checkout, only one that could wake an agent
 * here does.
 */
export function isTalk(event: EventDraft): boolean {
  if (!event.source) return isMessage(event) || event.kind === 'review';
  if (event.to !== undefined) return !isRemoteName(event.to);
  return event.kind === 'question' || (isMessage(event) && event.text.includes('@'));
}
