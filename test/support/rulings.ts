import { expect } from 'vitest';

/** The guard's ruling on a command, which does not run. */
export async function rulingOn(agent, command) {
  const { ruling, finish } = await agent.begin({ type: 'shell', command });
  if (ruling?.verdict !== 'refuse') await finish(true);
  return ruling ?? { verdict: 'allow' };
}

/** Takes lists of commands by the verdict that each should get. None of them runs. */
export async function expectVerdicts(agent, commandsByVerdict) {
  const [expected, found] = [{}, {}];
  for (const [verdict, commands] of Object.entries<string[]>(commandsByVerdict)) {
    for (const command of commands) {
      expected[command] = verdict;
      found[command] = (await rulingOn(agent, command)).verdict;
    }
  }
  expect(found).toEqual(expected);
}
