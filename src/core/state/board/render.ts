import { clip, duration, someOf } from '../../base/format';
import { LIMITS } from '../../base/limits';
import { framed, word } from '../../base/safe-text';
import { attachmentPath, type BoardEvent } from './event';

/** A header line of ours, then the author's words behind a bar. */
export function renderEvent(event: BoardEvent, now: number): string {
  const text = clip(event.text, LIMITS.inlineMessageBytes);
  const lines = [eventHeader(event, now), framed(text)];
  if (text !== event.text) lines.push('  (cut; pair board --json has all of it)');
  const hasOwnRefs = event.kind !== 'claim' && event.kind !== 'release' && event.refs.length > 0;
  if (hasOwnRefs) lines.push(`  refs: ${someOf(event.refs, 20)}`);
  for (const attachment of event.attachments ?? []) {
    lines.push(`  attached: ${attachmentPath(attachment)} (${attachment.bytes} bytes)`);
    if (attachment.preview) lines.push(framed(clip(attachment.preview, 200)));
  }
  return lines.join('\n');
}

export function eventHeader(event: BoardEvent, now: number): string {
  const label = (text: string) => word(clip(text, LIMITS.nameLength));
  const age = now - Date.parse(event.ts);
  return [
    `[${event.id}] ${label(event.agent)} ${label(event.kind)}`,
    event.to === undefined ? '' : ` to ${label(event.to)}`,
    event.replyTo === undefined ? '' : ` re ${label(event.replyTo)}`,
    Number.isNaN(age) ? '' : `, ${duration(age)} ago`,
  ].join('');
}
