import { PairError } from '../base/errors';
import { mention } from '../base/format';
import { asString } from '../base/json';
import type { Scope } from '../base/repo';
import { type OpenDecision, openDecisions } from '../guard/decisions';
import { grantPass } from '../guard/overrule';
import { prepareBody } from '../state/board/attachments';
import { readFolds } from '../state/folds/read';
import type { Resolution } from '../state/folds/step';
import { type Caller, PAIR_ITSELF, PERSON, requirePerson } from '../state/model/participant';
import { updateState } from '../state/update';
import { postStep } from './task-steps';

export interface Answer {
  choice?: string;
  text?: string;
}

/** What the asker is told for a choice, where the bare word would not be enough. */
const WORDING: Record<string, string> = {
  allow: 'Allowed once. Make the same call again.',
  deny: 'Not allowed. Leave that work as it is.',
};

export async function answerDecision(
  scope: Scope,
  caller: Caller,
  id: string,
  { choice, text = '' }: Answer,
): Promise<OpenDecision> {
  requirePerson(caller, 'answer a decision');
  const decision = findOpen(scope, id);
  checkAnswer(decision, { choice, text });
  const words = [choice && (WORDING[choice] ?? choice), text].filter(Boolean).join('\n');
  const body = await prepareBody(scope.repo, words);
  await carryOut(scope, decision, choice);

  await updateState(scope, (draft) => {
    // Another window may have answered meanwhile.
    findOpen(scope, id);
    if (decision.type === 'escalation') {
      const step = { type: 'resolve', resolution: choice as Resolution } as const;
      postStep(draft, PERSON, asString(decision.about.task) ?? '', step, { ...body, replyTo: id });
      return;
    }
    const isSilent = choice === 'dismiss' || decision.agent === PAIR_ITSELF;
    const to = isSilent ? undefined : decision.agent;
    draft.post({ agent: PERSON, kind: 'answer', ...body, to, replyTo: id, data: { choice } });
  });
  return decision;
}

function findOpen(scope: Scope, id: string): OpenDecision {
  const open = openDecisions(readFolds(scope.repo), scope.now());
  const decision = open.find((each) => each.id === id);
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
  if (choice === 'allow')
    await grantPass(scope, decision.agent, asString(decision.about.call) ?? '');
}
