import { HOUR } from '../../core/base/format';
import type { GuardAnswer, HostEvent, ToolCall } from '../../core/guard/events';

// Codex fires no hook for `write_stdin`, which types into a program that is still running. While such
// a program is open, the time between two hooks of a turn therefore counts as one call of that tool.

const TAKES_INPUT = [
  /(^|[;&]\s*)(exec\s+)?(\S*\/)?((ba|da|z|k|fi)?sh|pwsh|powershell|i?python[\d.]*|node|irb)(\s+-[-\w]+)*\s*$/,
  /(^|[;&]\s*)(n?vim?|nano|emacs|ed)\s/,
  /\bgit\s.*\s(-p|--patch|-i|--interactive)\b/,
];
/** A command that the person denied never reports its end. */
const OPEN_FOR_MS = HOUR;
const TYPING = {
  callId: 'write_stdin',
  call: { type: 'other', tool: 'write_stdin', edits: [], likelyTargets: [] } as ToolCall,
};

type Handle = (event: HostEvent) => Promise<GuardAnswer>;

/** Those of one thread. */
export class OpenShells {
  readonly #openedAt = new Map<string, number>();
  #isTyping = false;

  async handle(event: HostEvent, handle: Handle): Promise<GuardAnswer> {
    const typed = await this.#endTyping(event, handle);
    const answer = await handle(event);
    const isRefused = answer.ruling !== undefined;
    if (event.type === 'after-tool') this.#openedAt.delete(event.callId);
    if (event.type === 'before-tool' && !isRefused && takesInput(event.call)) {
      this.#openedAt.set(event.callId, Date.now());
    }

    const isGoingOn = event.type === 'prompt' || event.type === 'after-tool' || isRefused;
    if (isGoingOn && [...this.#openedAt.values()].some((time) => Date.now() - time < OPEN_FOR_MS)) {
      this.#isTyping = true;
      await handle({ ...event, ...TYPING, type: 'before-tool' });
    }
    if (typed.context === undefined) return answer;
    return {
      ruling: answer.ruling,
      context: [typed.context, answer.context].filter(Boolean).join('\n'),
      confirm: async () => void (await Promise.all([typed.confirm?.(), answer.confirm?.()])),
    };
  }

  async #endTyping(event: HostEvent, handle: Handle): Promise<GuardAnswer> {
    if (!this.#isTyping) return {};
    this.#isTyping = false;
    // Text at the end of a turn would keep it going.
    const canInform = event.canInform && event.type !== 'turn-end';
    return handle({ ...event, ...TYPING, type: 'after-tool', canInform });
  }
}

function takesInput(call: ToolCall): boolean {
  return call.type === 'shell' && TAKES_INPUT.some((pattern) => pattern.test(call.command));
}
