import { quickHash } from '../base/ids';
import type { Scope } from '../base/repo';
import { findSecret } from '../base/secrets';
import { decisionEvent } from '../state/folds/decision';
import { readFolds } from '../state/folds/read';
import { updateState } from '../state/update';
import { openDecisions } from './decisions';
import type { GuardAnswer, HostEvent, Objection } from './events';
import { pausedUntil, takePass } from './overrule';
import { suggester } from './wording';

/**
 * Turns an objection into the guard's ruling. Undefined when the person has overruled it, by a
 * pause or by a pass for this call.
 */
export async function refuseOrAsk(
  scope: Scope,
  event: HostEvent,
  { agent, description }: { agent: string; description: string },
  objection: Objection,
): Promise<GuardAnswer['ruling']> {
  const { verdict, reasons, advice } = objection;
  const attempt = { agent, call: await withoutSecret(description) };
  if (await isOverruled(scope, attempt)) return undefined;
  if (verdict === 'ask' && event.canAsk) return { verdict, reason: `Pair: ${reasons.join(' ')}` };
  const appeal = await putToPerson(scope, attempt, objection, event.pairCommand);
  return {
    verdict: 'refuse',
    reason: ['Pair refused this call.', ...reasons, ...advice, appeal].join('\n'),
  };
}

/** `call` is the text that the person is shown, and for which alone a pass holds. */
interface Attempt {
  agent: string;
  call: string;
}

/** Uses up the pass for this call, if that is what overrules. */
export async function isOverruled(scope: Scope, { agent, call }: Attempt): Promise<boolean> {
  return pausedUntil(scope) !== undefined || takePass(scope, agent, call);
}

/** Raises the decision by which the person can allow the call, and words that for the agent. */
export async function putToPerson(
  scope: Scope,
  { agent, call }: Attempt,
  { verdict, reasons, paths }: Objection,
  pairCommand: string,
): Promise<string> {
  const type = verdict === 'ask' ? 'ask' : 'refusal';
  const id = await updateState(scope, (draft) => {
    const repeated = openDecisions(readFolds(draft.repo), draft.now).find(
      (each) => each.type === type && each.agent === agent && each.about.call === call,
    );
    const text = reasons.join(' ');
    return (
      repeated?.id ??
      draft.post(decisionEvent({ type, agent, text, refs: paths, about: { call } })).id
    );
  });
  const allow = suggester(pairCommand)('decide', id, 'allow');
  return verdict === 'ask'
    ? `The person has been asked, and can allow it once in the editor or with: ${allow}`
    : `Do not work around this. Only the person can overrule it, in the editor or with: ${allow}`;
}

/** The call goes on the board, which every agent reads. */
async function withoutSecret(call: string): Promise<string> {
  const kind = await findSecret(call);
  return kind === undefined
    ? call
    : `(a command that holds ${kind}, ${quickHash(Buffer.from(call))})`;
}
