// How the editor and the dashboard both word a task.
import type { Step } from '../../core/state/folds/step';
import {
  type TaskState,
  type TaskSummary,
  type TimelineEntry,
  withoutVerdict,
} from '../../core/state/folds/task';
import type { Health, TaskView } from '../../core/team/task-views';
import { t } from '../l10n';

export interface Mark {
  icon: string;
  text: string;
  tone?: 'good' | 'caution' | 'bad';
}

export function stateMark(state: TaskState): Mark {
  const marks: Record<TaskState, Mark> = {
    sent: { icon: 'mail', text: t('sent') },
    working: { icon: 'play-circle', text: t('working') },
    done: { icon: 'check', text: t('done'), tone: 'good' },
    reviewing: { icon: 'eye', text: t('reviewing') },
    'changes requested': { icon: 'request-changes', text: t('changes requested') },
    approved: { icon: 'pass', text: t('approved'), tone: 'good' },
    failed: { icon: 'error', text: t('failed'), tone: 'bad' },
  };
  return marks[state];
}

function healthMark(health: Health): Mark | undefined {
  const marks: Record<Health, Mark | undefined> = {
    failed: undefined,
    'needs you': { icon: 'bell', text: t('needs you'), tone: 'caution' },
    'participant gone': { icon: 'debug-disconnect', text: t('participant gone'), tone: 'caution' },
    quiet: { icon: 'watch', text: t('quiet'), tone: 'caution' },
    'awaiting review': { icon: 'eye', text: t('awaiting review') },
    'not started': { icon: 'mail', text: t('not started') },
  };
  return marks[health];
}

/** What a glance at the task should tell. */
export function statusMark({ state, health, isApprovalStale }: TaskView): Mark {
  if (isApprovalStale) return { icon: 'warning', text: t('stale approval'), tone: 'caution' };
  return (health && healthMark(health)) ?? stateMark(state);
}

/** The status, with the state where that adds something, and the round. */
export function statusLine(task: TaskView): string {
  const { text, tone } = statusMark(task);
  return [
    text,
    tone === 'caution' && task.isOpen && stateMark(task.state).text,
    task.round > 1 && t('round {0}', task.round),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function rolesOf(task: TaskSummary): { role: string; name: string }[] {
  const reviewer = task.review?.reviewer === task.navigator ? undefined : task.review?.reviewer;
  return [
    { role: task.isReviewOnly ? t('author') : t('driver'), name: task.driver },
    { role: t('navigator'), name: task.navigator },
    { role: t('reviewer'), name: reviewer },
  ].flatMap(({ role, name }) => (name === undefined ? [] : [{ role, name }]));
}

/** What is known of the work. An agent's word is a report, and only `pair check` checks. */
export function factsOf(task: TaskView): Mark[] {
  const { reported, validate, isApprovalStale, isSwapDue } = task;
  const facts: (Mark | false | undefined)[] = [
    isApprovalStale && {
      icon: 'warning',
      text: t('The diff has changed since it was approved'),
      tone: 'caution',
    },
    checkMark(task),
    !!reported && { icon: 'unverified', text: t('Reported, not checked: {0}', reported) },
    !!validate && !task.checked && { icon: 'beaker', text: t('Suggested check: {0}', validate) },
    isSwapDue && { icon: 'arrow-swap', text: t('Five turns driven: consider a swap') },
  ];
  return facts.filter((fact) => !!fact);
}

function checkMark({ checked, isCheckStale }: TaskView): Mark | undefined {
  if (!checked) return undefined;
  const outcome = outcomeOf(checked);
  if (isCheckStale) {
    return {
      icon: 'warning',
      text: t('Checked on an earlier diff: {0}', outcome),
      tone: 'caution',
    };
  }
  const text = t('Checked: {0}', outcome);
  return checked.exitCode === 0
    ? { icon: 'verified-filled', text, tone: 'good' }
    : { icon: 'error', text, tone: 'bad' };
}

function outcomeOf({ command, exitCode }: { command: string; exitCode: number }): string {
  return exitCode === 0 ? t('{0} passed', command) : t('{0} failed ({1})', command, exitCode);
}

/** What someone did in a step, to follow their name. */
export function stepMark(step: Step): Mark {
  switch (step.type) {
    case 'add':
      return { icon: 'add', text: t('added the task') };
    case 'take':
      return {
        icon: 'play',
        text: step.role === 'driver' ? t('took the task') : t('joined to review'),
      };
    case 'done':
      return { icon: 'check', text: t('finished the task') };
    case 'ask': {
      const texts = {
        plan: t('sent a plan'),
        implementation: t('sent a diff'),
        question: t('asked a question'),
      };
      return { icon: step.diff ? 'diff' : 'comment', text: texts[step.kind] };
    }
    case 'answer':
      return {
        agree: { icon: 'pass', text: t('agreed'), tone: 'good' } as const,
        adjust: { icon: 'edit', text: t('asked to adjust') },
        object: { icon: 'request-changes', text: t('objected'), tone: 'caution' } as const,
        escalate: { icon: 'law', text: t('escalated'), tone: 'caution' } as const,
      }[step.verdict];
    case 'resolve':
      return { icon: 'law', text: t('decided') };
    case 'check':
      return { icon: 'beaker', text: t('checked: {0}', outcomeOf(step)) };
    case 'fail':
      return { icon: 'error', text: t('stopped the task'), tone: 'bad' };
    case 'swap':
      return { icon: 'arrow-swap', text: t('swapped the roles') };
    case 'archive':
      return { icon: 'archive', text: t('archived the task') };
    case 'clear':
      return { icon: 'archive', text: t('cleared the task') };
  }
}

/** Someone's own words in a step. The other steps hold only Pair's. */
export function wordsOf({ step, text }: Pick<TimelineEntry, 'step' | 'text'>): string {
  const isPairs = ['take', 'check', 'archive', 'clear'].includes(step.type);
  if (isPairs || text === 'finished the work') return '';
  // A verdict's text begins with the verdict, which its mark has said already.
  return step.type === 'answer' ? withoutVerdict(text) : text;
}

export function hasFrozenDiff({ step }: Pick<TimelineEntry, 'step'>): boolean {
  return step.type === 'ask' && step.diff !== undefined;
}

export function roundsOf<Entry extends { round: number }>(timeline: Entry[]): [number, Entry[]][] {
  const rounds = new Map<number, Entry[]>();
  for (const entry of timeline) {
    if (!rounds.get(entry.round)?.push(entry)) rounds.set(entry.round, [entry]);
  }
  return [...rounds];
}

/** Whether each word is in the task's title, id, status, names or reviewed files. */
export function matchesSearch(task: TaskView, search: string): boolean {
  const text = [
    task.id,
    task.title,
    statusLine(task),
    stateMark(task.state).text,
    ...rolesOf(task).map(({ name }) => name),
    ...(task.review?.paths ?? []),
  ]
    .join(' ')
    .toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}
