import * as z from 'zod/mini';
import { HOST_NAMES } from '../hosts/signs';
import { runHook } from './run-hook';
import { defineService } from './service';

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

  start: ({ host, if_listed, wake }, { agent }) =>
    runHook({ host, ifListed: if_listed, wake, agent }),
});
