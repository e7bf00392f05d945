import type { MessageKind } from '../../core/board/event';
import { t } from '../l10n';

export function kindLabel(kind: MessageKind): string {
  return {
    note: t('Note'),
    intent: t('Intent'),
    done: t('Done'),
    question: t('Question'),
    blocker: t('Blocker'),
  }[kind];
}

/** By the kind of event. Any other kind gets a dot. */
export const KIND_ICONS = new Map([
  ['intent', 'target'],
  ['done', 'pass'],
  ['question', 'question'],
  ['blocker', 'error'],
  ['claim', 'lock'],
  ['release', 'unlock'],
  ['repair', 'tools'],
  ['task', 'checklist'],
  ['review', 'eye'],
  ['decision', 'bell'],
  ['answer', 'check'],
  ['refusal', 'shield'],
  ['loss', 'warning'],
  ['commit', 'git-commit'],
  ['undo', 'discard'],
  ['restore', 'history'],
  ['pause', 'debug-pause'],
  ['notice', 'info'],
]);
