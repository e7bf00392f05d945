import * as z from 'zod/mini';
import { syncStatus } from '../../core/sync/status';
import { turnOff } from '../../core/sync/switch';
import { defineOperation } from '../operation';

export const off = defineOperation({
  summary: 'Stop sending and receiving.',
  input: z.strictObject({}),
  help: {},
  effect: 'write',
  cli: {},

  async run(_input, context) {
    await turnOff(context);
    return syncStatus(context);
  },

  render: () => 'Sync is off. Nothing more leaves or arrives. What was pushed stays on the remote.',
});
