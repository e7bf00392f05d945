// The command lines with which the editor starts and reopens a conversation.
import { expect } from 'vitest';
import { installedTerminalHosts } from '../../src/hosts/conversations';
import { participants, stageFor, testWith } from './support/fixtures.mjs';
import { HOST_NAMES } from './support/provision.mjs';

const PROMPT = '--help is "broken"; fix $it';

for (const host of HOST_NAMES) {
  testWith(host, 'terminal')(
    `${host} starts with a prompt, under a name, and resumes by id`,
    async () => {
      const stage = stageFor([host]);
      const { startArgs, resumeArgs } = installedTerminalHosts(stage.env.PATH).find(
        ({ name }) => name === host,
      );
      const open = (flags) =>
        stage.agent(host, {
          isInteractive: true,
          prompt: null,
          flags,
          env: { PAIR_AGENT: 'driver' },
        });

      const first = await open(startArgs(PROMPT));
      expect(await first.listen()).toContain(PROMPT);
      await first.endTurn('All is well.');
      await expect
        .poll(() => participants(stage))
        .toMatchObject([{ name: 'driver', presence: 'idle' }]);
      const [{ session }] = JSON.parse(stage.read('.pair/participants.json')).participants;
      await first.quit();

      const resumed = await open(resumeArgs(session.ids.at(-1)));
      await resumed.console.sees('All is well.');
    },
  );
}
