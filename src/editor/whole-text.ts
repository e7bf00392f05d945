import { readWholeText } from '../core/state/board/attachments';
import type { BoardEvent } from '../core/state/board/event';
import type { Repository } from './repository';

/** The start of a long message serves once the rest is deleted. */
export function wholeTextOf({ repo }: Repository, event: BoardEvent): string {
  return readWholeText(repo, event) ?? event.text;
}
