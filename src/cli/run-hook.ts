import { readSync } from 'node:fs';
import { sleep } from '../core/base/async';
import { hasErrno } from '../core/base/errors';
import { type JsonObject, parseObject } from '../core/base/json';
import { trustOnly } from '../core/git/trust';
import { chosenName, hookCaller } from '../hosts/caller';
import { unreadable } from '../hosts/hook/adapter';
import { answerHook, noteFault } from '../hosts/hook/answer';
import { HOST_LIMITS } from '../hosts/limits';
import type { HostName } from '../hosts/signs';
import { printLine, STDERR, STDIN, STDOUT } from './terminal';

const CHUNK_BYTES = 64 * 1024;

interface HookOptions {
  host: HostName;
  ifListed?: boolean;
  wake?: boolean;
  agent?: string;
}

/** Answers the hook whose payload is on standard input. */
export async function runHook({ host, ifListed, wake, agent }: HookOptions): Promise<void> {
  const { env } = process;
  const name = chosenName(agent, env);
  // The hook's own folder follows the agent's `cd`. Several hosts set this one, which does not.
  trustOnly(env.CLAUDE_PROJECT_DIR);
  if (wake) return wakeWhenDue(name);
  const { reply, confirm } = await answerHook({
    host,
    ifListed,
    readPayload,
    identify: (signs, sessionId) => hookCaller(signs, sessionId, name, env),
  });
  if (reply) await printLine(STDOUT, JSON.stringify(reply));
  await confirm?.();
  // The host waits for the exit, and a natural one would first take the heap apart.
  process.exit();
}

async function wakeWhenDue(name: string | undefined): Promise<void> {
  try {
    const { waitToWakeClaude } = await import('../hosts/claude/wake');
    if (!(await waitToWakeClaude(await readPayload(), name, process.env))) return;
    await printLine(STDERR, (await import('../core/messages/wake')).WAKE_TEXT);
    process.exitCode = 2;
  } catch (error) {
    await noteFault(undefined, 'claude', error);
  }
}

/** Reads directly, since setting up `process.stdin` costs as much as the rest of a hook. */
async function readPayload(): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= HOST_LIMITS.hookPayloadBytes; ) {
    const chunk = await readChunk();
    if (chunk.length === 0) {
      const payload = parseObject(new TextDecoder().decode(Buffer.concat(chunks)));
      if (payload) return payload;
      throw unreadable('it is not a JSON object');
    }
    chunks.push(chunk);
    total += chunk.length;
  }
  throw unreadable(`it is larger than ${HOST_LIMITS.hookPayloadBytes} bytes`);
}

async function readChunk(): Promise<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(STDIN, chunk));
    } catch (error) {
      // Windows reports the end of a pipe as an error.
      if (hasErrno(error, 'EOF')) return chunk.subarray(0, 0);
      if (!hasErrno(error, 'EAGAIN')) throw error;
      await sleep(1);
    }
  }
}
