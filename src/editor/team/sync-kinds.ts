import { l10n } from 'vscode';
import type { SyncKind } from '../../core/sync/kinds';

/** The name of each kind of thing that sync can send, and what it holds. */
export function syncKindWords(kind: SyncKind): { label: string; description: string } {
  return {
    messages: {
      label: l10n.t('messages'),
      description: l10n.t('every message on the board, also those between participants here'),
    },
    attachments: {
      label: l10n.t('attachments'),
      description: l10n.t('the files attached to messages, and the full text of long ones'),
    },
    tasks: {
      label: l10n.t('tasks'),
      description: l10n.t('tasks, reviews and verdicts, and whether a check passed'),
    },
    claims: {
      label: l10n.t('claims'),
      description: l10n.t(
        'the names of those who are here, and the paths and notes of their claims',
      ),
    },
    diffs: {
      label: l10n.t('diffs'),
      description: l10n.t("reviews' frozen diffs, which hold uncommitted code"),
    },
    memory: {
      label: l10n.t('memory'),
      description: l10n.t(
        "every private memory entry, old ones too; teammates' entries arrive in return",
      ),
    },
  }[kind];
}
