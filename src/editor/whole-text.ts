import { readAttachment } from '../core/state/board/attachments';
import { type BoardEvent, WHOLE_MESSAGE } from '../core/state/board/event';
import type { Repository } from './repository';

/** The board holds only the start of a long message. That start serves once the rest is deleted. */
export function wholeTextOf({ repo }: Repository, { text, attachments = [] }: BoardEvent): string {
  const whole = attachments.find(({ name }) => name === WHOLE_MESSAGE);
  try {
    return whole ? new TextDecoder().decode(readAttachment(repo, whole)) : text;
  } catch {
    return text;
  }
}
