import { duration, MINUTE } from '../base/format';
import type { Scope } from '../base/repo';
import { type Caller, PERSON, requirePerson } from '../state/model/participant';
import { updateState } from '../state/update';
import { readConsent, updateConsent } from '../store/consent';

/** How long the person can still allow a refused call, and how long that permission then lasts. */
export const PASS_LIFETIME_MS = 30 * MINUTE;

/** Until when refusals are paused. Undefined when they are not. */
export function pausedUntil(scope: Scope): number | undefined {
  const until = readConsent(scope.repo).pausedUntil ?? 0;
  return until > scope.now() ? until : undefined;
}

/** Zero ends a pause. Recording goes on throughout. */
export async function pauseRefusals(
  scope: Scope,
  caller: Caller,
  milliseconds: number,
): Promise<void> {
  requirePerson(caller, 'pause the guard');
  await updateConsent(scope.repo, (consent) => {
    consent.pausedUntil = milliseconds > 0 ? scope.now() + milliseconds : undefined;
  });
  const text =
    milliseconds > 0 ? `paused refusals for ${duration(milliseconds)}` : 'resumed refusals';
  await updateState(scope, (draft) => draft.post({ agent: PERSON, kind: 'pause', text }));
}

/** `call` is the very text that the person was shown, so nothing else can ride on the answer. */
export function grantPass(scope: Scope, agent: string, call: string): Promise<void> {
  return updateConsent(scope.repo, (consent) => {
    const unexpired = consent.passes?.filter(({ until }) => until > scope.now()) ?? [];
    consent.passes = [...unexpired, { agent, call, until: scope.now() + PASS_LIFETIME_MS }];
  });
}

/** Uses up the pass for this call, if there is one. */
export async function takePass(scope: Scope, agent: string, call: string): Promise<boolean> {
  const indexIn = ({ passes = [] }: ReturnType<typeof readConsent>) =>
    passes.findIndex(
      (pass) => pass.agent === agent && pass.call === call && pass.until > scope.now(),
    );
  if (indexIn(readConsent(scope.repo)) < 0) return false;
  return updateConsent(scope.repo, (consent) => {
    const index = indexIn(consent);
    if (index >= 0) consent.passes?.splice(index, 1);
    return index >= 0;
  });
}
