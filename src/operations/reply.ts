import { toPairError } from '../core/base/errors';
import { beginDelivery } from '../core/messages/deliver';
import { readState } from '../core/state/update';
import type { Context } from './operation';

/**
 * The caller's unread messages, to go with the reply to any call. `shown` names the events that
 * the reply holds anyway. Trouble here must not hide the call's own result.
 */
export async function messagesForReply(
  context: Context,
  shown: string[] = [],
): Promise<string | undefined> {
  if (context.caller.isPerson || context.signal?.aborted) return undefined;
  try {
    const delivery = await beginDelivery(context, context.caller, readState(context));
    if (!delivery) return undefined;
    context.afterReply(delivery.confirm);
    const unseen = delivery.messages.filter(({ id }) => !shown.includes(id));
    if (unseen.length === 0) return undefined;
    const { renderDelivery } = await import('../core/messages/render');
    return renderDelivery(unseen, delivery.more, context.now());
  } catch (error) {
    if (toPairError(error).code === 'storage') return undefined;
    throw error;
  }
}

/** Collects what is to happen once a reply has been written out. */
export function afterReplyQueue(): { add(task: () => Promise<void>): void; run(): Promise<void> } {
  const tasks: (() => Promise<void>)[] = [];
  return {
    add: (task) => void tasks.push(task),
    async run() {
      // The reply is out. At worst a message stays unread and is delivered again.
      await Promise.allSettled(tasks.map((task) => task()));
    },
  };
}
