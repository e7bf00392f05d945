import type { ShownTurn } from '../../live/turns';
import { t } from '../l10n';
import type { Mark } from '../team/task-words';

/** The start of the prompt. A sitting has none, and goes by its time. */
export function turnTitle({ prompt, start }: ShownTurn, showTime: (time: number) => string) {
  return prompt?.trim() || showTime(start);
}

export function turnState({ isUncommitted, commit }: ShownTurn): Mark {
  if (isUncommitted) {
    return { icon: 'edit', text: commit ? t('partly committed') : t('uncommitted') };
  }
  return commit
    ? { icon: 'git-commit', text: t('committed as {0}', commit.slice(0, 7)) }
    : { icon: 'discard', text: t('taken back') };
}

export function checkResult({ check }: ShownTurn): Mark | undefined {
  if (!check) return undefined;
  if (check.isOutdated) {
    const text = check.hasPassed ? t('edited since check passed') : t('edited since check failed');
    return { icon: 'history', tone: 'caution', text };
  }
  return check.hasPassed
    ? { icon: 'pass', tone: 'good', text: t('check passed') }
    : { icon: 'error', tone: 'bad', text: t('check failed') };
}

export function describeUnlisted(count: number): string {
  return t('Older uncommitted turns: {0}. pair log lists them.', count);
}
