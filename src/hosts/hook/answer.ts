import type { HostEvent } from '../../core/guard/events';
import { isString, type JsonObject } from '../../core/json';
import type { Caller } from '../../core/participants/participant';
import { pairCommand } from '../launcher';
import { leaveSessionId } from '../session-id';
import { type HostName, type HostSigns, signsOf } from '../signs';
import { isListedAround } from '../wired-repos';
import { ADAPTERS, senderOf } from './adapters';
import { type HookReading, readHook } from './read';

export interface HookRequest {
  /** The host for which the hook was wired. */
  host: HostName;
  /** The hook is wired for all of the user's folders, and must act only where Pair was set up. */
  ifListed?: boolean;
  readPayload(): JsonObject | Promise<JsonObject>;
  identify(host: HostSigns, sessionId: string): Promise<Caller>;
  /** Corrects an event from what earlier ones showed. */
  amend?(event: HookReading['event']): HookReading['event'];
}

/** What to send back to the host, if anything. Never throws: a fault must not stop an agent. */
export async function answerHook(request: HookRequest): Promise<JsonObject | undefined> {
  const { env } = process;
  let { host } = request;
  let cwd: string | undefined;
  try {
    const sent = await request.readPayload();
    host = senderOf(host, sent, env);
    const adapter = await ADAPTERS[host]();
    const payload = adapter.normalize?.(sent) ?? sent;
    if (isString(payload.cwd)) cwd = payload.cwd;
    if (request.ifListed && !isListedAround(cwd ?? '.', `${request.host} hooks`)) return undefined;

    const signs = signsOf(host);
    if (signs.needsSessionIdLeft) await leaveSessionId(host, payload);
    const reading = readHook(adapter, payload, env);
    if (!reading) return undefined;

    const event: HostEvent = {
      ...(request.amend?.(reading.event) ?? reading.event),
      caller: await request.identify(signs, reading.sessionId),
      pairCommand: pairCommand(signs.hasOwnShellPath ? undefined : env.PATH),
    };
    const answer = await (await import('../../core/guard/handle')).handleHostEvent(event);
    const hasNews = answer.ruling !== undefined || Boolean(answer.context);
    return hasNews ? adapter.reply(answer, event, reading.eventName) : undefined;
  } catch (error) {
    await noteFault(cwd, host, error);
    return undefined;
  }
}

async function noteFault(cwd: string | undefined, host: string, error: unknown): Promise<void> {
  try {
    const { recordFault } = await import('../../core/guard/health');
    recordFault(cwd ?? process.cwd(), host, error);
  } catch {
    // With nowhere to record it, the call still goes through.
  }
}
