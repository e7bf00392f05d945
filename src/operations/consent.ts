import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { clip, duration, mention, SECOND } from '../core/base/format';
import { quoted, shellWord } from '../core/base/safe-text';
import { ALLOWANCE_MS } from '../core/state/participants/allowing';
import { type Answer, allowPeer, askOwner, describePlaces } from '../core/work/consent';
import { defineOperation, participantName, pathList, seconds, shortText } from './operation';
import { workPaths } from './work-paths';

/** Below the two minutes after which a host's shell ends a command. */
const DEFAULT_WAIT_SECONDS = 100;

export const allow = defineOperation({
  summary: 'Let a peer edit and commit your uncommitted lines, for an hour.',
  input: z.strictObject({ participant: participantName(), paths: z.optional(pathList()) }),
  help: { participant: "The peer's name", paths: 'Only these files or folders' },
  effect: 'write',
  cli: { positional: ['participant', 'paths'] },

  async run({ participant, paths: typed }, context) {
    const paths = workPaths(context, typed);
    return { participant: await allowPeer(context, context.caller, participant, paths), paths };
  },

  render: ({ participant, paths }) =>
    `${mention(participant)} may edit and commit your lines ${describePlaces(paths)} for ${duration(ALLOWANCE_MS)}, and has been told.`,
});

export const ask = defineOperation({
  summary:
    'Ask an owner for leave to change its lines, and wait until it allows, commits or goes idle.',
  input: z.strictObject({
    owner: participantName(),
    paths: pathList().check(z.minLength(1)),
    note: z.optional(shortText()),
    wait: z.optional(seconds()),
  }),
  help: {
    owner: "The owner's name",
    paths: 'Files or folders',
    note: 'What you want to do there',
    wait: `Seconds to wait. Default: ${DEFAULT_WAIT_SECONDS}`,
  },
  effect: 'write',
  cli: { positional: ['owner', 'paths'] },

  async run({ owner: name, paths, note, wait = DEFAULT_WAIT_SECONDS }, context) {
    const question = {
      owner: name,
      paths: workPaths(context, paths),
      reason: note,
      waitMs: wait * SECOND,
    };
    const { owner, answer, reply } = await askOwner(context, context.caller, question);
    if (answer) return { owner, answer, reply };
    const message = `${mention(owner)} has not answered in ${wait} s. Do other work: the answer comes as a message.`;
    throw new PairError('timeout', message);
  },

  render({ owner, answer, reply = '' }) {
    const texts: Record<Answer, string> = {
      allowed: 'allows it. Go ahead.',
      free: 'has no uncommitted work there now. Read the files again, and go ahead.',
      replied: `has not allowed it, and answers: ${quoted(clip(reply, 500))}`,
      idle: 'is idle. You may edit those lines unless they are claimed. To commit them, you still need its leave or the person.',
      gone: `is gone. You may edit those lines. To commit them: pair adopt ${shellWord(owner)}`,
    };
    return `${mention(owner)} ${texts[answer]}`;
  },
});
