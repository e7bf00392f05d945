import { clip } from '../../core/base/format';
import type { MessageKind } from '../../core/state/board/event';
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

/** Names an event that is no message. A kind that Pair does not know is shown as it is. */
export function happeningLabel(kind: string): string {
  const labels = new Map([
    ['repair', t('repair')],
    ['task', t('task')],
    ['review', t('review')],
    ['decision', t('decision')],
    ['answer', t('answer')],
    ['refusal', t('refusal')],
    ['loss', t('loss')],
    ['commit', t('commit')],
    ['undo', t('undo')],
    ['restore', t('restore')],
    ['adopt', t('adopt')],
    ['branch', t('branch')],
    ['pull', t('pull')],
    ['pause', t('pause')],
    ['notice', t('notice')],
  ]);
  return labels.get(kind) ?? clip(kind, 20);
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
  ['adopt', 'arrow-swap'],
  ['branch', 'git-branch'],
  ['pull', 'repo-pull'],
  ['pause', 'debug-pause'],
  ['notice', 'info'],
]);
