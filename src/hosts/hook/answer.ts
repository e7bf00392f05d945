import { isString, type JsonObject } from '../../core/base/json';
import { repoAround } from '../../core/base/repo';
import type { HostEvent } from '../../core/guard/events';
import type { Caller } from '../../core/state/model/participant';
import { hasPairFolder } from '../../core/store/folders';
import { asSubagent } from '../caller';
import type { OpenShells } from '../codex/open-shells';
import { followCallsToPair } from '../expected-calls';
import { pairCommand } from '../launcher';
import { leaveSessionId } from '../session-id';
import { type HostName, type HostSigns, signsOf } from '../signs';
import { isListedAround } from '../wired-repos';
import type { HookAdapter } from './adapter';
import { hostBehind, senderOf } from './adapters';
import { readHook } from './read';

export interface HookRequest {
  /** The host for which the hook was wired. */
  host: HostName;
  /** The hook is wired for all of the user's folders, and must act only where Pair was set up. */
  ifListed?: boolean;
  readPayload(): JsonObject | Promise<JsonObject>;
  identify(host: HostSigns, sessionId: string): Promise<Caller>;
  /** Adds to an event what only a lasting connection knows. */
  amend?(event: HostEvent): HostEvent;
  openShells?: OpenShells;
}

export interface HookAnswer {
  /** What the guard was told, if the hook concerned it. */
  event?: HostEvent;
  /** What to send back to the host, if anything. */
  reply?: JsonObject;
  /** To call once that is sent. It never throws. */
  confirm?(): Promise<void>;
}

/** Never throws: a fault must not stop an agent. */
export async function answerHook(request: HookRequest): Promise<HookAnswer> {
  const { env } = process;
  let { host } = request;
  let cwd: string | undefined;
  try {
    const sent = await request.readPayload();
    const [sender, adapter] = await hostBehind(senderOf(host, sent, env), env);
    host = sender;
    const payload = adapter.normalize?.(sent) ?? sent;
    if (isString(payload.cwd)) cwd = payload.cwd;
    const [folder, ...otherFolders] = foldersOf(adapter, payload).filter(
      (each) => !request.ifListed || isListedAround(each, `${request.host} hooks`),
    );
    if (folder === undefined) return {};

    const signs = signsOf(host);
    if (signs.needsSessionIdLeft) leaveSessionId(host, payload);
    const reading = readHook(adapter, payload, env);
    if (!reading) return {};

    const read: HostEvent = {
      ...reading.event,
      cwd: folder,
      isChat: signs.hasChats,
      caller: asSubagent(await request.identify(signs, reading.sessionId), reading.subagentId),
      pairCommand: pairCommand(signs.hasOwnShellPath ? undefined : env.PATH),
    };
    const placed = adapter.keepsFolder?.(payload)
      ? await (await import('./terminal-folder')).inTerminalFolder(read)
      : read;
    const event = request.amend?.(placed) ?? placed;
    const { handleHostEvent } = await import('../../core/guard/handle');
    const answer = await (request.openShells?.handle(event, handleHostEvent) ??
      handleHostEvent(event));
    for (const other of otherFolders)
      await handleHostEvent({ ...event, cwd: other, canInform: false });
    if (adapter.pairToolPrefix && answer.ruling?.verdict !== 'refuse')
      await followCallsToPair(event, payload);
    const hasNews = answer.ruling !== undefined || Boolean(answer.context);
    return {
      event,
      reply: hasNews ? adapter.reply(answer, event, reading.eventName) : undefined,
      confirm: async () => answer.confirm?.().catch((error) => noteFault(cwd, host, error)),
    };
  } catch (error) {
    await noteFault(cwd, host, error);
    return {};
  }
}

/** A tool call has one folder. A turn begins and ends in each repository of the window that uses Pair. */
function foldersOf(adapter: HookAdapter, payload: JsonObject): string[] {
  const cwd = isString(payload.cwd) ? payload.cwd : '.';
  const roots = 'tool_name' in payload ? [] : (adapter.rootsOf?.(payload) ?? []);
  if (roots.length < 2) return [cwd];
  const inUse = roots.flatMap((root) => repoAround(root) ?? []).filter(hasPairFolder);
  return inUse.length > 0 ? [...new Set(inUse.map(({ root }) => root))] : [cwd];
}

export async function noteFault(
  cwd: string | undefined,
  host: string,
  error: unknown,
): Promise<void> {
  try {
    const { recordFault } = await import('../../core/guard/health');
    recordFault(cwd ?? process.cwd(), host, error);
  } catch {
    // With nowhere to record it, the call still goes through.
  }
}
