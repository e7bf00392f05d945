// How the editor and the dashboard both word a decision.
import type { Decision, DecisionType } from '../../core/state/folds/decision';
import { t } from '../l10n';

export const DECISION_ICONS: Record<DecisionType, string> = {
  blocker: 'error',
  question: 'question',
  escalation: 'law',
  ask: 'shield',
  refusal: 'shield',
  loop: 'debug-pause',
  memory: 'book',
  rule: 'law',
  conflict: 'git-merge',
};

export function decisionTitle(type: DecisionType, asker: string): string {
  return {
    blocker: t('{0} is blocked', asker),
    question: t('{0} asks', asker),
    escalation: t('The review of {0} is stuck', asker),
    ask: t('{0} needs your consent', asker),
    refusal: t('{0} was refused', asker),
    loop: t('Waking is paused'),
    memory: t('Proposal'),
    rule: t('{0} proposes', asker),
    conflict: t('Both versions were kept'),
  }[type];
}

export function choiceLabel(type: DecisionType, choice: string): string {
  const labels: Record<string, string> = {
    continue: type === 'escalation' ? t('Another Round') : t('Continue'),
    stop: type === 'escalation' ? t('Stop the Task') : t('Stop'),
    approve: t('Approve'),
    dismiss: t('Dismiss'),
    yes: t('Yes'),
    no: t('No'),
    allow: t('Allow Once'),
    deny: t('Deny'),
    resume: t('Resume'),
    apply: t('Apply'),
    skip: t('Skip'),
    accept: t('Accept'),
    reject: t('Reject'),
  };
  return labels[choice] ?? choice;
}

/** Whether an agent waits, who can be sent words along with the choice. */
export function takesWords({ type }: Pick<Decision, 'type'>): boolean {
  return !['loop', 'memory', 'conflict'].includes(type);
}

export function takesWordsAlone({ type }: Pick<Decision, 'type'>): boolean {
  return type === 'blocker' || type === 'question';
}
