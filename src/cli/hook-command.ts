import { readSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { hasErrno } from '../core/errors';
import { type JsonObject, parseObject } from '../core/json';
import { chosenName, hookCaller } from '../hosts/caller';
import { answerHook, noteFault } from '../hosts/hook/answer';
import { unreadable } from '../hosts/hook/fields';
import { HOST_LIMITS } from '../hosts/limits';
import { HOST_NAMES } from '../hosts/signs';
import { defineService } from './service';
import { printLine, STDERR, STDIN, STDOUT } from './terminal';

const CHUNK_BYTES = 64 * 1024;

export const hookCommand = defineService({
  summary: "Answer one of a host's hooks. Hosts call this; pair setup wires it.",
  input: z.strictObject({
    host: z.enum(HOST_NAMES),
    if_listed: z.optional(z.boolean()),
    wake: z.optional(z.boolean()),
  }),
  help: {
    host: 'The payload comes on standard input',
    if_listed: 'Act only in a repository for which pair setup wired this hook',
    wake: 'Wait until the idle session of Claude Code has a message, and then exit with 2',
  },
  cli: { positional: ['host'] },

  async start({ host, if_listed, wake }, { agent }) {
    const { env } = process;
    const name = chosenName(agent, env);
    if (wake) return wakeWhenDue(name);
    const { reply, confirm } = await answerHook({
      host,
      ifListed: if_listed,
      readPayload,
      identify: (signs, sessionId) => hookCaller(signs, sessionId, name, env),
    });
    if (reply) await printLine(STDOUT, JSON.stringify(reply));
    await confirm?.();
    // The host waits for the exit, and a natural one would first take the heap apart.
    process.exit();
  },
});

async function wakeWhenDue(name: string | undefined): Promise<void> {
  try {
    const { waitToWakeClaude } = await import('../hosts/claude/wake');
    if (!(await waitToWakeClaude(await readPayload(), name, process.env))) return;
    await printLine(STDERR, (await import('../core/delivery/wake')).WAKE_TEXT);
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
