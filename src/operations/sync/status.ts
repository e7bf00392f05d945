import * as z from 'zod/mini';
import { syncStatus } from '../../core/sync/status';
import { defineOperation } from '../operation';
import { statusText } from './text';

export const status = defineOperation({
  summary: 'Show what is synced, with whom, and what stands in the way.',
  input: z.strictObject({}),
  help: {},
  effect: 'read',
  cli: {},
  run: async (_input, context) => syncStatus(context),
  render: (result, context) => statusText(result, context.now()),
});
