import { prepareBody } from '../board/body';
import { PairError } from '../errors';
import { readFolds } from '../folds/read';
import { grantPass } from '../guard/overrule';
import { asString } from '../json';
import { type Caller, PAIR_ITSELF, PERSON } from '../participants/participant';
import { requirePerson } from '../participants/person-only';
import type { Scope } from '../scope';
import { updateState } from '../state/update';
import { postStep } from '../tasks/post';
import type { Resolution } from '../tasks/step';
import { mention } from '../text/format';
import { type OpenDecision, openDecisions } from './open';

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
    return (await import('../memory/tidy-decisions')).answerProposal(scope, decision.about, choice);
  }
  if (choice === 'allow')
    await grantPass(scope, decision.agent, asString(decision.about.call) ?? '');
}
