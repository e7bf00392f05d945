import * as z from 'zod/mini';
import { updateState } from '../core/state/update';
import { installRules } from '../core/team/rules';
import { defineOperation } from './operation';

export const init = defineOperation({
  summary: 'Create .pair/ and put the rules for agents in AGENTS.md.',
  input: z.strictObject({}),
  help: {},
  effect: 'destructive',
  cli: {},

  async run(_input, context) {
    const change = installRules(context.repo);
    await updateState(context, () => {});
    return change;
  },

  render({ file, outcome }) {
    const messages = {
      created: `Created ${file} with the rules for agents.`,
      updated: `Wrote the rules for agents into ${file}.`,
      unchanged: `${file} already has the current rules.`,
    };
    return messages[outcome];
  },
});
