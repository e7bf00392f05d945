import { borrowMessages } from '../delivery/loan';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import type { GuardAnswer, HostEvent } from './events';

/** The notices, and the unread messages of the first checkout that has any. */
export async function inform(
  event: HostEvent,
  places: { scope: Scope; state: State }[],
  notices: string[] = [],
): Promise<GuardAnswer> {
  if (!event.canInform) return {};
  for (const { scope, state } of places) {
    const loan = await borrowMessages(scope, event.caller, state);
    if (!loan) continue;
    const { renderDelivery } = await import('../delivery/render');
    const messages = renderDelivery(loan.messages, loan.more, scope.now());
    return { context: [...notices, messages].join('\n'), confirm: loan.confirm };
  }
  return notices.length > 0 ? { context: notices.join('\n') } : {};
}
