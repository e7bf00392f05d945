// The time that Pair adds to an edit in VS Code's runtime and in OpenCode, with a peer at work. A
// guarded session takes turns with one in a repository where Pair was not set up.
import { CHAT_HOSTS, provision } from '../hosts/support/provision.mjs';
import { Stage } from '../hosts/support/stage.mjs';
import {
  ms,
  mustRun,
  NODE_FLOOR,
  sourceFiles,
  sourcePath,
  timeInTurns,
  times,
} from './measure.mjs';

const ROUNDS = { rounds: 21, warmUp: 4 };

export default async function run({ report }) {
  for (const host of CHAT_HOSTS) {
    const obstacle = provision(host);
    if (obstacle) throw new Error(`${host} cannot run here: ${obstacle}`);
    const [guarded, plain] = [0, 1].map(() => new Stage([host], sourceFiles(200)));
    try {
      await timeEdits(host, guarded.setUp(), plain, report);
    } finally {
      await Promise.all([guarded.close(), plain.close()]);
    }
  }
}

async function timeEdits(host, guarded, plain, report) {
  const [peer, agent, unguarded] = [
    await guarded.agent(host),
    await guarded.agent(host),
    await plain.agent(host),
  ];
  await peer.edit(sourcePath(199), 'export ', 'export /* peer */ ');
  const editBy = (editor) => (round) => editor.edit(sourcePath(0), '= 0;', `= 0; // ${round}`);
  const tasks = {
    withPair: editBy(agent),
    without: editBy(unguarded),
    node: () => mustRun(plain, NODE_FLOOR),
  };
  const { withPair, without, node } = await timeInTurns(tasks, ROUNDS);

  // Hooks that are not loaded, and edits that fail, are fast.
  await agent.shell(`git checkout -- ${sourcePath(199)}`);
  const hasWorked =
    guarded.read(sourcePath(199)).includes('peer') &&
    [guarded, plain].every((stage) => stage.read(sourcePath(0)).includes('// 20'));
  if (!hasWorked) throw new Error(`${host} was not guarded, or made no edits.`);
  report({
    work: `repeat edit in ${host}`,
    measured: `${ms(withPair - without)} added to ${ms(without)}, ${times(withPair - without, node)} node`,
    floor: `node ${ms(node)}`,
  });
}
