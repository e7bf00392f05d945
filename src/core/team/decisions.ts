import { PairError } from '../base/errors';
import { clip, mention } from '../base/format';
import { asString } from '../base/json';
import type { Scope } from '../base/repo';
import { type OpenDecision, openDecisions, WHOLE_CALL } from '../guard/decisions';
import { grantPass } from '../guard/overrule';
import { acceptProposed, describeProposed } from '../memory/proposals';
import { prepareBody, readAttachment, readWholeText } from '../state/board/attachments';
import type { BoardEvent } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { readFolds } from '../state/folds/read';
import type { Resolution } from '../state/folds/step';
import { withoutVerdict } from '../state/folds/task';
import { type Caller, PAIR_ITSELF, PERSON, requirePerson } from '../state/model/participant';
import { join } from '../state/participants/join';
import { readState, updateState } from '../state/update';
import { postStep } from './task-steps';

export interface Answer {
  choice?: string;
  text?: string;
}

/** What the asker is told for a choice, where the bare word would not be enough. */
const WORDING: Record<string, string> = {
  allow: 'Allowed once. Make the same call again.',
  deny: 'Not allowed. Leave that work as it is.',
  accept: 'Your proposal is accepted, and is in memory now.',
  reject: 'Your proposal is rejected. Memory stays as it was.',
  dismiss: 'Dismissed, which grants nothing.',
};

const RESOLUTION_WORDING: Record<string, string> = {
  continue: 'The review was stuck. Go on with another round.',
  approve: 'The review was stuck. I approve it as it is.',
  stop: 'The review was stuck. I am stopping the task.',
};
const REFUSING_CHOICES = ['no', 'stop', 'deny', 'skip', 'reject', 'dismiss'];
const SUBJECT_LENGTH = 120;

/** What the person can answer now, each with all of its text. */
export function wholeDecisions(scope: Scope): OpenDecision[] {
  const open = openDecisions(readFolds(scope.repo), readState(scope));
  return readBoard(scope.repo, (board) =>
    open.map((decision) => {
      if (!decision.isCut) return decision;
      const event = board.find(decision.id);
      if (event && decision.about.call !== undefined)
        return withWholeCall(scope, { ...decision, text: event.text }, event);
      const read = decision.type === 'rule' ? describeProposed : readWholeText;
      const text = event && read(scope.repo, event);
      if (text === undefined) return withoutConsent(decision);
      if (decision.type !== 'escalation') return { ...decision, text };
      return { ...decision, text: `${decision.text} ${withoutVerdict(text)}`.trim() };
    }),
  );
}

/** The board holds only the start of a long call. A pass is for the text that the person is shown. */
function withWholeCall(
  { repo }: Scope,
  decision: OpenDecision,
  { attachments }: BoardEvent,
): OpenDecision {
  const whole = attachments?.find(({ name }) => name === WHOLE_CALL);
  if (!whole) return decision;
  try {
    const call = readAttachment(repo, whole).toString();
    return { ...decision, about: { ...decision.about, call } };
  } catch {
    return withoutConsent(decision);
  }
}

/** Nobody can agree to what they cannot read. */
function withoutConsent(decision: OpenDecision): OpenDecision {
  return {
    ...decision,
    text: `${decision.text}\n\n(The rest was deleted or changed, so it cannot be shown.)`,
    choices: decision.choices.filter((choice) => REFUSING_CHOICES.includes(choice)),
  };
}

export async function answerDecision(
  scope: Scope,
  caller: Caller,
  id: string,
  answer: Answer,
): Promise<OpenDecision> {
  requirePerson(caller, 'answer a decision');
  const { choice } = answer;
  const text = answer.text?.trim() ?? '';
  const decision = findOpen(scope, id);
  checkAnswer(decision, { choice, text });
  const { type, agent, about } = decision;
  const wording = type === 'escalation' ? RESOLUTION_WORDING : WORDING;
  const words = [choice && (wording[choice] ?? choice), text].filter(Boolean).join('\n');
  const body = await prepareBody(scope.repo, agent === PAIR_ITSELF && text ? text : words);
  await carryOut(scope, decision, choice);

  await updateState(scope, (draft) => {
    // Another window may have answered meanwhile.
    findOpen(scope, id);
    join(draft, caller);
    if (type === 'escalation') {
      const step = { type: 'resolve', resolution: choice as Resolution } as const;
      postStep(draft, PERSON, asString(about.task) ?? '', step, { ...body, replyTo: id });
      return;
    }
    const isSilent = (choice === 'dismiss' && text === '') || agent === PAIR_ITSELF;
    const [headline = ''] = (asString(about.call) ?? decision.text).trim().split('\n');
    const subject = clip(headline, SUBJECT_LENGTH);
    draft.post({
      agent: PERSON,
      // Where Pair asked, the person's words are for everyone.
      kind: isSilent && text !== '' ? 'note' : 'answer',
      ...body,
      to: isSilent ? undefined : agent,
      replyTo: id,
      data: { choice, answers: { type, agent, subject } },
    });
  });
  return decision;
}

function findOpen(scope: Scope, id: string): OpenDecision {
  const decision = wholeDecisions(scope).find((each) => each.id === id);
  if (decision) return decision;
  throw new PairError('not-found', `No decision ${mention(id)} is open. See pair decide.`);
}

function checkAnswer({ type, choices }: OpenDecision, { choice, text }: Answer): void {
  const takesWordsAlone = type === 'blocker' || type === 'question';
  if (choice === undefined ? takesWordsAlone && text : choices.includes(choice)) return;
  const alternative = takesWordsAlone ? ', or with --text' : '';
  throw new PairError('usage', `Answer with one of ${choices.join(', ')}${alternative}.`);
}

async function carryOut(scope: Scope, decision: OpenDecision, choice?: string): Promise<void> {
  if (decision.type === 'memory') {
    return (await import('../memory/tidy')).answerProposal(scope, decision.about, choice);
  }
  if (choice === 'accept') {
    const event = readBoard(scope.repo, (board) => board.find(decision.id));
    if (event) await acceptProposed(scope, event);
  }
  if (choice === 'allow')
    await grantPass(scope, decision.agent, asString(decision.about.call) ?? '');
}
