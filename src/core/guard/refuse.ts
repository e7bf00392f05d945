import { clip } from '../base/format';
import { quickHash } from '../base/ids';
import { LIMITS } from '../base/limits';
import type { Scope } from '../base/repo';
import { redactSecrets } from '../base/secrets';
import { attach } from '../state/board/attachments';
import { decisionEvent } from '../state/folds/decision';
import { readFolds } from '../state/folds/read';
import { updateState } from '../state/update';
import { openDecisions, WHOLE_CALL } from './decisions';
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
  const attempt = await attemptAt(agent, description);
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
  /** All of the text, where `call` is only its start and a digest. */
  whole?: string;
}

/** Uses up the pass for this call, if that is what overrules. */
export async function isOverruled(scope: Scope, { agent, call, whole }: Attempt): Promise<boolean> {
  return pausedUntil(scope) !== undefined || takePass(scope, agent, whole ?? call);
}

/** Raises the decision by which the person can allow the call, and words that for the agent. */
export async function putToPerson(
  scope: Scope,
  { agent, call, whole }: Attempt,
  { verdict, reasons, paths, obstacles }: Objection,
  pairCommand: string,
): Promise<string> {
  const type = verdict === 'ask' ? 'ask' : 'refusal';
  const bytes = Buffer.from(whole ?? '');
  if (bytes.length > LIMITS.attachmentBytes)
    return 'The call is too large for the person to review, so it cannot be allowed.';
  const attachments =
    whole === undefined
      ? undefined
      : [attach(scope.repo, { name: WHOLE_CALL, bytes }, { withPreview: false })];
  const id = await updateState(scope, (draft) => {
    const repeated = openDecisions(readFolds(draft.repo), draft).find(
      (each) => each.type === type && each.agent === agent && each.about.call === call,
    );
    const raised = decisionEvent({
      type,
      agent,
      text: reasons.join(' '),
      refs: paths,
      about: { call, obstacles },
    });
    return repeated?.id ?? draft.post({ ...raised, attachments }).id;
  });
  const allow = suggester(pairCommand)('decide', id, 'allow');
  return verdict === 'ask'
    ? `The person has been asked, and can allow it once in the editor or with: ${allow}`
    : `Do not work around this. Only the person can overrule it, in the editor or with: ${allow}`;
}

const CALL_LENGTH = 2000;

/** The call goes on the board, which every agent reads. A digest stands for whatever is left out. */
async function attemptAt(agent: string, description: string): Promise<Attempt> {
  const shown = await redactSecrets(description);
  const isLong = shown.length > CALL_LENGTH;
  if (shown === description && !isLong) return { agent, call: shown };
  const digest = `${shown.includes('\n') ? '\n' : ' '}(${quickHash(Buffer.from(description))})`;
  return isLong
    ? { agent, call: `${clip(shown, CALL_LENGTH)}${digest}`, whole: `${shown}${digest}` }
    : { agent, call: `${shown}${digest}` };
}
