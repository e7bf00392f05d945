import { idOf } from '../../base/ids';
import type { Repo } from '../../base/repo';
import { pairFolder } from '../../store/folders';
import { addReceipts, hasReceipt } from '../../store/receipts';
import { readWholeText } from './attachments';
import { type BoardEvent, isSpeech } from './event';

// Anyone in the checkout can put the person's name on a line of the board. What the person really
// said also has a receipt outside the checkout, and only that is passed on as theirs.

/** Only for events that the person has just caused. */
export function vouchFor(repo: Repo, events: BoardEvent[]): void {
  const digests = events.filter(isSpeech).map((event) => digestOf(repo, event));
  if (digests.length > 0) addReceipts(digests);
}

export function isVouchedFor(repo: Repo, event: BoardEvent): boolean {
  return hasReceipt(digestOf(repo, event)) && readWholeText(repo, event) !== undefined;
}

function digestOf(repo: Repo, event: BoardEvent): string {
  const { id, ts, agent, kind, to, replyTo, text, refs, attachments, data } = event;
  const header = [pairFolder(repo), id, ts, agent, kind, to, replyTo];
  return idOf(JSON.stringify([header, text, refs, attachments, data]));
}
