import type { JsonObject } from '../../core/json';
import type { Connection } from '../caller';
import { isHostName } from '../signs';
import { answerHook, type HookAnswer } from './answer';
import type { HookReading } from './read';

const MOST_CALLS_IN_FLIGHT = 100;

/** Answers the hooks of one connection. The tool's arguments are the hook's payload and `host`. */
export function inProcessHooks(connect: () => Promise<Connection>) {
  const startFolders = new Map<string, string>();

  /** After a command, Claude Code reports the folder that a `cd` in it led to. */
  function amend(event: HookReading['event']): HookReading['event'] {
    if (event.type === 'before-tool') {
      // A call that was refused or interrupted has no second event.
      const [oldest = ''] = startFolders.keys();
      if (startFolders.size >= MOST_CALLS_IN_FLIGHT) startFolders.delete(oldest);
      startFolders.set(event.callId, event.cwd);
    }
    if (event.type !== 'after-tool') return event;
    const cwd = startFolders.get(event.callId) ?? event.cwd;
    startFolders.delete(event.callId);
    return { ...event, cwd };
  }

  return async (args: JsonObject, meta: JsonObject | undefined): Promise<HookAnswer> => {
    if (!isHostName(args.host)) return {};
    return answerHook({
      host: args.host,
      ifListed: args.if_listed === true,
      readPayload: () => args,
      identify: async (host, sessionId) => (await connect()).hookCaller(host, sessionId, meta),
      amend,
    });
  };
}
